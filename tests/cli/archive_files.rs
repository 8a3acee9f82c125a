//! Makes archives for the tests.

use std::io::{Cursor, Write};

use sevenz_rust2::{ArchiveEntry, ArchiveWriter, SourceReader};
use zip::write::SimpleFileOptions;

pub fn zip(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        match content.as_ref().strip_prefix(b"-> ") {
            Some(target) => {
                zip.add_symlink(name, str::from_utf8(target).unwrap(), SimpleFileOptions::default()).unwrap();
            }
            None => {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(content.as_ref()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

/// Solid, as 7-Zip makes them.
pub fn seven_zip(files: &[(&str, &str)]) -> Vec<u8> {
    let mut writer = ArchiveWriter::new(Cursor::new(Vec::new())).unwrap();
    let entries = files.iter().map(|(name, _)| ArchiveEntry::new_file(name)).collect();
    let contents = files.iter().map(|(_, content)| SourceReader::new(content.as_bytes())).collect();
    writer.push_archive_entries(entries, contents).unwrap();
    writer.finish().unwrap().into_inner()
}

/// Each file is a minute older than the one before it.
pub fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(Vec::new());
    for (age, (name, content)) in (0..).zip(files) {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.len() as u64);
        header.set_mtime(1_700_000_000 - 60 * age);
        tar.append_data(&mut header, name, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap()
}

/// `bytes` compressed as the extension says.
pub fn compressed(extension: &str, bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut encoder: Box<dyn Write + '_> = match extension {
        "gz" => Box::new(flate2::write::GzEncoder::new(&mut packed, flate2::Compression::fast())),
        "zlib" => Box::new(flate2::write::ZlibEncoder::new(&mut packed, flate2::Compression::fast())),
        "bz2" => Box::new(bzip2::write::BzEncoder::new(&mut packed, bzip2::Compression::fast())),
        "xz" => Box::new(
            lzma_rust2::XzWriter::new(&mut packed, lzma_rust2::XzOptions::with_preset(0))
                .unwrap()
                .auto_finish(),
        ),
        _ => return ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest),
    };
    encoder.write_all(bytes).unwrap();
    drop(encoder);
    packed
}

/// A 7z archive that is only this header, with the right checksums.
pub fn seven_zip_of_header(header: &[u8]) -> Vec<u8> {
    let start = [&[0; 8][..], &(header.len() as u64).to_le_bytes(), &crc(header)].concat();
    [b"7z\xBC\xAF\x27\x1C\0\x04", &crc(&start)[..], &start, header].concat()
}

pub const RAR_VOLUME: u16 = 1;
pub const RAR_PASSWORD: u16 = 0x80;

/// RAR 4 from Windows, with no compression. `flags` are those of the main header.
pub fn rar(flags: u16, files: &[(impl AsRef<[u8]>, &str)]) -> Vec<u8> {
    let header = |kind: u8, flags: u16, body: &[u8]| {
        let rest = [&[kind][..], &flags.to_le_bytes(), &(body.len() as u16 + 7).to_le_bytes(), body].concat();
        [&crc(&rest)[..2], &rest].concat()
    };
    let mut rar = [&b"Rar!\x1A\x07\0"[..], &header(0x73, flags, &[0; 6])].concat();
    for (name, content) in files {
        let (name, content) = (name.as_ref(), content.as_bytes());
        let (size, length) = ((content.len() as u32).to_le_bytes(), (name.len() as u16).to_le_bytes());
        let body = [
            &size[..],
            &size,
            &[2],
            &crc(content),
            &[0, 0, 0x21, 0, 20, 0x30],
            &length,
            &[0x20, 0, 0, 0],
            name,
        ];
        rar.extend([&header(0x74, 0x8000, &body.concat()), content].concat());
    }
    [rar, header(0x7B, 0x4000, &[])].concat()
}

/// Overwrites the field at `offset` in the first entry of a zip's central directory.
pub fn with_zip_field(mut zip: Vec<u8>, offset: usize, value: &[u8]) -> Vec<u8> {
    let start = zip.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + offset;
    zip[start..start + value.len()].copy_from_slice(value);
    zip
}

fn crc(bytes: &[u8]) -> [u8; 4] {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum().to_le_bytes()
}
