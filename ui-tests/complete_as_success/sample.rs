fn loaf_name(reply: &Value) -> Option<&str> {
    if reply["resultType"] == "complete" {
        //~^ complete_as_success
        return reply["content"][0]["text"].as_str();
    }
    None
}

fn is_baked(reply: &Value) -> bool {
    reply["isError"] != true && reply["resultType"] == "complete"
}
