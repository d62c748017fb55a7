//! `-A`, `-W`, `-D` and `--forbid`. Their order matters, which clap's derive does not keep.

use std::str::FromStr;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::policy::{LevelFlag, Request, Selector};

const FLAGS: [(Request, &str, &str); 4] = [
    (Request::Allow, "allow", "Do not report LINT"),
    (Request::Warn, "warn", "Report LINT as a warning"),
    (Request::Deny, "deny", "Report LINT as an error, which fails the run"),
    (Request::Forbid, "forbid", "Deny LINT whatever later flags say (-F after `--`)"),
];

pub struct LevelFlags(pub Vec<LevelFlag>);

impl Args for LevelFlags {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(request, name, help)| {
            Arg::new(name)
                .long(name)
                .short((request != Request::Forbid).then_some(request.letter()))
                .value_name("LINT")
                .value_parser(Selector::from_str)
                .action(ArgAction::Append)
                .help(help)
                .help_heading("Lint levels")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for LevelFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut placed = Vec::new();
        for (request, name, _) in FLAGS {
            let selectors = matches.get_many::<Selector>(name).into_iter().flatten();
            let flags = selectors.map(|&selector| LevelFlag { request, selector });
            placed.extend(matches.indices_of(name).into_iter().flatten().zip(flags));
        }
        placed.sort_by_key(|&(index, _)| index);
        Ok(LevelFlags(placed.into_iter().map(|(_, flag)| flag).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.extend(Self::from_arg_matches(matches)?.0);
        Ok(())
    }
}
