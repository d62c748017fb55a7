"""Generated servers, each of a shape that could make the analysis grow faster than its input."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

TOOLS_PER_FILE = 100
SHARED_HELPERS = 50

RMCP = 'rmcp = "1.2"'
RMCP_IMPORTS = "use rmcp::{ErrorData, ServerHandler, tool, tool_handler, tool_router};\n"
RMCP_SERVER = "pub struct Server;\n#[tool_handler]\nimpl ServerHandler for Server {}\n"

HAND_WRITTEN_SERVER = """\
use serde_json::{Value, json};
pub struct RpcError { code: i64, message: String }
pub fn answer(request: &Value) -> Value {
    let outcome = match request["method"].as_str().unwrap_or_default() {
        "tools/call" => call_tool(&request["params"]),
        other => Err(RpcError { code: -32601, message: format!("unknown method: {other}") }),
    };
    match outcome {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": request["id"], "result": result }),
        Err(RpcError { code, message }) => {
            json!({ "jsonrpc": "2.0", "id": request["id"], "error": { "code": code, "message": message } })
        }
    }
}
"""


@dataclass(frozen=True)
class SourceFile:
    name: str
    text: str


@dataclass(frozen=True)
class Shape:
    name: str
    dependency: str
    files: Callable[[int], Iterator[SourceFile]]

    def write(self, size: int, parent: Path) -> Path:
        """Writes a package with `size` tools or calls, and returns its folder."""
        folder = parent / f"{self.name}-{size}"
        (folder / "src").mkdir(parents=True, exist_ok=True)
        package = f'[package]\nname = "{self.name}"\nversion = "0.1.0"\nedition = "2024"\n'
        (folder / "Cargo.toml").write_text(f"{package}[workspace]\n[dependencies]\n{self.dependency}\n")
        for file in self.files(size):
            (folder / "src" / file.name).write_text(file.text)
        return folder


def groups(size: int) -> Iterator[range]:
    return (range(start, min(start + TOOLS_PER_FILE, size)) for start in range(0, size, TOOLS_PER_FILE))


def module_list(size: int) -> str:
    return "".join(f"mod tools_{group.start};\n" for group in groups(size))


def failing_read(number: int) -> str:
    error = f'ErrorData::internal_error(format!("cannot read note {number}: {{e}}"), None)'
    return f'let text = std::fs::read_to_string("note-{number}.txt").map_err(|e| {error})?;'


def rmcp_tool(number: int, body: str) -> str:
    return f"    #[tool]\n    async fn tool_{number}(&self) -> Result<String, ErrorData> {{\n        {body}\n    }}\n"


def rmcp_package(size: int, body: Callable[[int], str], items: str) -> Iterator[SourceFile]:
    yield SourceFile("lib.rs", RMCP_IMPORTS + module_list(size) + RMCP_SERVER + items)
    for group in groups(size):
        tools = "".join(rmcp_tool(number, body(number)) for number in group)
        router = f"#[tool_router(router = router_{group.start}, vis = \"pub\")]\nimpl Server {{\n{tools}}}\n"
        yield SourceFile(f"tools_{group.start}.rs", "use crate::*;\n" + router)


def helper(name: str, body: str) -> str:
    return f"fn {name}() -> Result<String, ErrorData> {{\n    {body}\n}}\n"


def rmcp_tools(size: int) -> Iterator[SourceFile]:
    return rmcp_package(size, lambda number: f"{failing_read(number)}\n        Ok(text)", "")


def shared_helpers(size: int) -> Iterator[SourceFile]:
    def shared(number: int) -> str:
        rest = f"shared_{number // 2}()?" if number else "String::new()"
        return helper(f"shared_{number}", f"{failing_read(number)}\n    Ok(text + &{rest})")

    def body(number: int) -> str:
        return f"Ok(shared_{number % SHARED_HELPERS}()? + &shared_{number * 7 % SHARED_HELPERS}()?)"

    return rmcp_package(size, body, "".join(map(shared, range(SHARED_HELPERS))))


def call_chain(size: int) -> Iterator[SourceFile]:
    steps = "".join(helper(f"step_{number}", f"Ok(step_{number + 1}()?)") for number in range(size))
    last = helper(f"step_{size}", f"{failing_read(size)}\n    Ok(text)")
    return rmcp_package(1, lambda _: "step_0()", steps + last)


def hand_written_match(size: int) -> Iterator[SourceFile]:
    def handler(number: int) -> str:
        error = f'RpcError {{ code: -32603, message: format!("cannot read note {number}: {{e}}") }}'
        return (
            f"pub fn tool_{number}() -> Result<Value, RpcError> {{\n"
            f'    let text = std::fs::read_to_string("note-{number}.txt").map_err(|e| {error})?;\n'
            '    Ok(json!({ "content": [{ "type": "text", "text": text }] }))\n}\n'
        )

    arms = "".join(
        f'        "tool_{number}" => tools_{group.start}::tool_{number}(),\n' for group in groups(size) for number in group
    )
    dispatcher = (
        "fn call_tool(params: &Value) -> Result<Value, RpcError> {\n"
        f'    match params["name"].as_str().unwrap_or_default() {{\n{arms}'
        '        other => Err(RpcError { code: -32602, message: format!("unknown tool: {other}") }),\n    }\n}\n'
    )
    yield SourceFile("lib.rs", module_list(size) + HAND_WRITTEN_SERVER + dispatcher)
    for group in groups(size):
        yield SourceFile(f"tools_{group.start}.rs", "use crate::*;\n" + "".join(map(handler, group)))


SHAPES = [
    Shape("rmcp-tools", RMCP, rmcp_tools),
    Shape("hand-written-match", 'serde_json = "1"', hand_written_match),
    Shape("call-chain", RMCP, call_chain),
    Shape("shared-helpers", RMCP, shared_helpers),
]
