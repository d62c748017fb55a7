//! Each kind of panic, and one in a helper that two tools share.

use rmcp::handler::server::wrapper::Parameters;
use rmcp::{tool, tool_router};

struct Cinema;

#[tool_router]
impl Cinema {
    #[tool]
    fn book(&self, Parameters(row): Parameters<String>) -> String {
        let row: u8 = row.parse().unwrap(); //~ panic_in_tool
        format!("booked row {row}")
    }

    #[tool]
    fn ticket_title(&self, Parameters(title): Parameters<String>) -> String {
        title[..20].to_owned() //~ panic_in_tool
    }

    #[tool]
    fn price(&self, Parameters(seat): Parameters<String>) -> String {
        match seat.as_str() {
            "stalls" => "8 coins".to_owned(),
            _ => todo!(), //~ panic_in_tool
        }
    }

    #[tool]
    fn films(&self) -> String {
        programme()
    }

    #[tool]
    fn count_films(&self) -> String {
        programme().lines().count().to_string()
    }
}

fn programme() -> String {
    std::fs::read_to_string("programme.txt").expect("a programme") //~ panic_in_tool
}
