//! The help, in the current language. `-h` shows the common flags of a command, and `--help` shows them all.

mod summaries;

use clap::{Arg, Command};

use self::summaries::{Summary, groups, summary_of};
use super::args::definition;
use crate::base::{Locale, Message, say};
use crate::report::{HEADING, WIDTH, styled};

#[derive(Clone, Copy, PartialEq)]
pub enum Length {
    Short,
    Whole,
}

/// The definition of the command line, with its help. Only help needs it, since it is slower to make.
pub fn definition_with_help(length: Length) -> Command {
    let mut root = definition().bin_name("inp2out").max_term_width(WIDTH);
    root.build();
    let root = root.mut_subcommands(|command| with_help(command, length).hide(true));
    let template = format!(
        "{{about}}\n\n{} inp2out [COMMAND] [OPTIONS]\n\n{}\n\n{{all-args}}{{after-help}}",
        heading(say!("Usage:")),
        list_of_commands(&root)
    );
    with_help(root, Length::Whole).help_template(template)
}

fn with_help(command: Command, length: Length) -> Command {
    let name = command.get_name();
    let summary = summary_of(name);
    let about = match name {
        "help" => say!("Show the help of a command").to_string(),
        _ => translated(command.get_about()),
    };
    let common: Vec<_> = summary.flags.split(' ').chain(["lang", "help"]).collect();
    let place = |flag: &Arg| common.iter().position(|&long| flag.get_long() == Some(long));
    let is_rare = |flag: &Arg| !flag.is_positional() && place(flag).is_none();

    let mut template = format!("{{about}}\n\n{} {{usage}}\n\n", heading(say!("Usage:")));
    let mut end = examples(&summary);
    if length == Length::Whole {
        template += "{all-args}";
    } else {
        if command.get_positionals().next().is_some() {
            template += &format!("{}:\n{{positionals}}\n\n", heading(say!("Arguments")));
        }
        template += &format!("{}:\n{{options}}", heading(say!("Flags")));
        if command.get_arguments().any(is_rare) {
            end +=
                &format!("\n\n{}", say!("`inp2out {command} --help` shows all the flags.", command = name));
        }
    }
    command.about(about).help_template(template + "{after-help}").after_help(end).mut_args(|flag| {
        let is_hidden = length == Length::Short && is_rare(&flag);
        let order = place(&flag).unwrap_or(common.len() + flag.get_display_order());
        flag_with_help(flag).hide(is_hidden).display_order(order)
    })
}

fn examples(summary: &Summary) -> String {
    if summary.examples.is_empty() {
        return String::new();
    }
    let mut text = heading(say!("Examples:"));
    for (line, effect) in &summary.examples {
        text += &format!("\n  inp2out {line}\n      {effect}");
    }
    text
}

fn heading(words: Message) -> String {
    styled(HEADING, words)
}

/// The doc comment of a flag names its values and its default, since clap would add those in English.
fn flag_with_help(flag: Arg) -> Arg {
    let help = match flag.get_id().as_str() {
        "help" => say!("Show the help: short with -h, and whole with --help").to_string(),
        "version" => say!("Show the version").to_string(),
        _ => translated(flag.get_help()),
    };
    let group = if flag.is_positional() {
        say!("Arguments")
    } else if flag.get_help_heading().is_some() {
        say!("Settings of a problem (each replaces its key in the config)")
    } else {
        say!("Flags")
    };
    flag.help(help).help_heading(leaked(&group)).hide_possible_values(true).hide_default_value(true)
}

/// clap keeps only static headings, and the program ends after the help.
fn leaked(heading: &Message) -> &'static str {
    heading.to_string().leak()
}

fn translated(help: Option<&clap::builder::StyledStr>) -> String {
    Locale::current().translate(&help.map(ToString::to_string).unwrap_or_default()).to_owned()
}

fn list_of_commands(root: &Command) -> String {
    let mut paragraphs = Vec::new();
    for (job, names) in groups() {
        let mut text = heading(job);
        for command in names.split(' ').filter_map(|name| root.find_subcommand(name)) {
            let about = command.get_about().map(ToString::to_string).unwrap_or_default();
            text += &format!("\n  {:<13}{about}", command.get_name());
        }
        paragraphs.push(text);
    }
    paragraphs.join("\n\n")
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::base::message::VIETNAMESE_HELP;

    fn commands() -> Vec<Command> {
        let mut root = definition();
        root.build();
        root.get_subcommands().filter(|command| command.get_name() != "help").cloned().collect()
    }

    #[test]
    fn the_catalogue_has_exactly_the_help_of_the_commands_and_flags() {
        let mut written = BTreeSet::from([translated(definition().get_about())]);
        for command in commands() {
            written.insert(translated(command.get_about()));
            for flag in command.get_arguments().filter(|flag| flag.get_id() != "help") {
                written.insert(translated(flag.get_help()));
            }
        }
        let catalogue: toml::Table = VIETNAMESE_HELP.parse().unwrap();
        let in_catalogue: BTreeSet<_> = catalogue.keys().cloned().collect();
        let differences: Vec<_> = written.symmetric_difference(&in_catalogue).collect();
        assert!(differences.is_empty(), "{differences:#?}");
    }

    #[test]
    fn every_command_is_in_a_group_and_its_examples_and_common_flags_are_real() {
        for command in commands() {
            let name = command.get_name();
            assert!(groups().iter().any(|(_, names)| names.split(' ').any(|other| other == name)), "{name}");
            let summary = summary_of(name);
            for long in summary.flags.split_whitespace() {
                assert!(command.get_arguments().any(|flag| flag.get_long() == Some(long)), "{name} --{long}");
            }
            assert!(!summary.examples.is_empty(), "{name}");
            for (line, _) in summary.examples {
                let words = line.split(' ').take_while(|word| *word != ">");
                definition().try_get_matches_from(["inp2out"].into_iter().chain(words)).unwrap();
            }
        }
    }
}
