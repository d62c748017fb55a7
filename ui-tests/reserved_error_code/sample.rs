fn kiln_busy() -> McpError {
    McpError::new(-32033, "the kiln is firing") //~ reserved_error_code
}

fn no_such_method() -> McpError {
    McpError::new(-32601, "Method not found")
}
