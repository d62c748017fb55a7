//! Every method of a `#[Tools]` impl is a tool, whose `Err` sets `isError`.

use poem_mcpserver::Tools;
use poem_mcpserver::content::Text;

struct Orchard;

#[Tools]
impl Orchard {
    async fn trees(&self) -> std::io::Result<Text<String>> {
        Ok(Text(std::fs::read_to_string("trees.txt")?))
    }

    #[mcp(name = "pick")]
    async fn pick_fruit(&self, row: String) -> Result<Text<String>, String> {
        std::fs::read_to_string(row).map(Text).map_err(|error| format!("cannot pick: {error:?}")) //~ debug_error_leak
    }
}
