//! RAR archives, of every version.

use std::fs::File;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rars::{ArchiveMember, ArchiveReadOptions, ArchiveReader, AttrSource, Error, ErrorKind};
use rars::{ArchiveMemberDetail, ExtractionDecision, ReadCancellation};

use super::{Archive, Destination, Entry, Fault, Kind, MOST_MEMORY, decoded};
use crate::base::interrupt;
use crate::store::archive::fault::{MOST_BYTES, MOST_ENTRIES};

pub fn read(file: File) -> Result<Archive, Fault> {
    // An entry may have extra headers, for its rights and the like.
    let most_headers = 4 * MOST_ENTRIES as u64;
    let rar = interruptible(|options| {
        ArchiveReader::read_reader_with_options(file, options.with_max_header_count(most_headers))
    })?;
    if rar.as_rar13().is_some_and(|rar| rar.main.is_volume())
        || rar.as_rar15_40().is_some_and(|rar| rar.main.is_volume())
        || rar.as_rar50().is_some_and(|rar| rar.main.is_volume())
    {
        return Err(Fault::Volumes);
    }
    let entries = rar.members().map(|member| entry(&member)).collect();
    let extract = move |destination: Destination| {
        let decide = |ArchiveMember { meta, .. }: &ArchiveMember| {
            if meta.is_directory || meta.is_redirection {
                return Ok(ExtractionDecision::Skip);
            }
            Ok(ExtractionDecision::Extract(destination(&decoded(&meta.name))?))
        };
        interruptible(|options| {
            let options = options.with_max_total_output_bytes(MOST_BYTES);
            rar.extract_with_control(options.with_max_reader_workspace_bytes(MOST_MEMORY), decide).map(drop)
        })
    };
    Ok(Archive { entries, extractor: Box::new(extract) })
}

fn entry(ArchiveMember { meta, detail, .. }: &ArchiveMember) -> Entry {
    let target = match detail {
        ArchiveMemberDetail::Rar50Plus { redirection: Some(link), .. } => {
            // Hard links and copies, the types from 4, name their target from the top of the archive.
            let depth = if link.redirection_type < 4 { 0 } else { decoded(&meta.name).matches('/').count() };
            Some("../".repeat(depth) + &decoded(&link.target_name))
        }
        _ => None,
    };
    let mode = if meta.attr_source() == AttrSource::Unix { meta.file_attr as u32 } else { 0 };
    Entry {
        name: decoded(&meta.name),
        size: meta.unpacked_size,
        kind: if meta.is_redirection { Kind::Link } else { Kind::of(meta.is_directory, mode) },
        is_encrypted: meta.is_encrypted,
        target,
        date: meta.modification_time(),
    }
}

/// The crate may decode a whole file before it writes any, so it has to be told of Ctrl-C.
fn interruptible<T>(work: impl FnOnce(ArchiveReadOptions) -> rars::Result<T>) -> Result<T, Fault> {
    let token = &ReadCancellation::new();
    std::thread::scope(|scope| {
        let (_working, end) = mpsc::channel::<()>();
        scope.spawn(move || {
            while end.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                if interrupt::requested() {
                    token.cancel();
                }
            }
        });
        work(ArchiveReadOptions::new().with_cancellation(token)).map_err(fault)
    })
}

fn fault(error: Error) -> Fault {
    match (error.root_cause(), error.kind()) {
        // Of the features that are not built in, reading needs only encryption.
        (Error::FeatureDisabled { .. }, _) | (_, ErrorKind::PasswordRequired) => Fault::Password,
        (Error::HeaderCountLimitExceeded { .. }, _) => Fault::TooMany,
        (_, ErrorKind::UnsupportedFeature | ErrorKind::ResourceLimit) => Fault::unsupported(error),
        _ => Fault::damaged(error),
    }
}
