//! End-to-end tests of the `inp2out` binary.

mod answers;
mod archive_files;
mod archives;
#[cfg(unix)]
mod backups;
#[cfg(unix)]
mod builds;
mod cache;
mod candidates;
mod changes;
mod check;
mod checkers;
mod class;
mod class_folders;
mod config;
mod consent;
mod crashes;
mod deep;
mod described_tests;
mod description;
#[cfg(unix)]
mod differential;
#[cfg(unix)]
mod edits;
mod files;
mod folder;
#[cfg(target_os = "linux")]
mod forks;
mod generate;
mod generators;
mod grade;
mod grade_reports;
mod grade_rules;
mod graders;
mod habits;
mod inference;
mod init;
mod interactive;
mod journal;
mod judge;
mod jury;
mod languages;
mod layouts;
mod limits;
#[cfg(target_os = "linux")]
mod machine;
mod managed;
mod manual;
mod messages;
mod origins;
mod pack;
mod pack_adapters;
mod pack_scores;
mod pack_sources;
mod pack_subtasks;
mod package_rules;
mod packages;
mod pictures;
mod plans;
mod platform;
#[cfg(unix)]
mod privacy;
mod pupils;
#[cfg(target_os = "linux")]
mod real_judges;
mod reference;
mod refusals;
mod releases;
mod reports;
mod repository;
mod review;
mod round_trips;
mod run;
#[cfg(unix)]
mod safety;
#[cfg(target_os = "linux")]
mod sandbox;
mod selection;
mod settled;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod shares;
mod short_way;
mod solutions;
mod stable;
mod stress;
mod subtasks;
mod themis;
mod tidy;
mod times;
#[cfg(unix)]
mod toolchains;
mod tools;
mod transcript;
mod undo;
mod unwatched;
mod verdicts;
mod watch;
#[cfg(windows)]
mod windows;
mod windows_code;
