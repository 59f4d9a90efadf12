//! Reads the images that a lesson refers to, as `data:` URLs for its page.

use crate::system::format_io_error;
use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use std::fs;
use std::path::Path;

const MAX_IMAGE_BYTES: u64 = 16 << 20;

/// Only files with these extensions are embedded, so a lesson cannot copy an arbitrary file into its page.
const MEDIA_TYPES: [(&str, &str); 8] = [
    ("png", "image/png"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("svg", "image/svg+xml"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("bmp", "image/bmp"),
];

/// Reads the image at `url`, which has no scheme other than `file:` and is relative to `lesson_directory`. On
/// failure, returns the cause.
pub fn read_as_data_url(lesson_directory: &Path, url: &str) -> Result<String, String> {
    let url = url.trim_prefix("file://");
    let encoded_path = url.split(['?', '#']).next().unwrap_or_default();
    let path = lesson_directory.join(&*percent_decode_str(encoded_path).decode_utf8_lossy());
    let extension = path.extension().unwrap_or_default();
    let Some((_, media_type)) = MEDIA_TYPES.iter().find(|(known, _)| extension.eq_ignore_ascii_case(known))
    else {
        return Err(format!(
            "its extension is not one of {}",
            MEDIA_TYPES.map(|(known, _)| known).join(", ")
        ));
    };
    let metadata = fs::metadata(&path).map_err(|error| format_io_error(&error))?;
    if !metadata.is_file() {
        return Err("it is not a regular file".into());
    }
    if metadata.len() > MAX_IMAGE_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", MAX_IMAGE_BYTES >> 20));
    }
    let bytes = fs::read(&path).map_err(|error| format_io_error(&error))?;
    Ok(format!("data:{media_type};base64,{}", BASE64_STANDARD.encode(bytes)))
}
