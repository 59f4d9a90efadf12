//! Converts a lesson's Markdown to HTML. Raw HTML and links that could run code become text, and no URL is fetched.

use super::markup::{Escaped, Markup, sanitize_lines};
use pulldown_cmark::{CodeBlockKind, CowStr, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};
use rustc_hash::FxHashMap;

/// The dialect of lessons. Every parser of a lesson must use it, so that all agree on where code blocks are.
pub const MARKDOWN_OPTIONS: Options =
    Options::ENABLE_TABLES.union(Options::ENABLE_STRIKETHROUGH).union(Options::ENABLE_FOOTNOTES);

/// Maps the URL of a local image to a `data:` URL, or to `None` if it cannot be embedded.
pub type ImageReader<'a> = dyn FnMut(&str) -> Option<String> + 'a;

/// Each of `figures` replaces the code block that contains its offset.
pub fn write_markdown(
    out: &mut Markup,
    markdown: &str,
    figures: Vec<(usize, Markup)>,
    read_image: &mut ImageReader,
) {
    let mut figures = figures.into_iter().peekable();
    let mut parser = Parser::new_ext(markdown, MARKDOWN_OPTIONS).into_offset_iter();
    let mut events = Vec::new();
    // The event that closes each open link or image.
    let mut end_events = Vec::new();
    while let Some((event, range)) = parser.next() {
        let is_in_block = |(offset, _): &(usize, Markup)| *offset < range.end;
        events.push(match event {
            Event::Start(Tag::CodeBlock(_)) if figures.peek().is_some_and(is_in_block) => {
                parser.find(|(event, _)| matches!(event, Event::End(TagEnd::CodeBlock)));
                let inside = std::iter::from_fn(|| figures.next_if(is_in_block));
                Event::Html(inside.map(|(_, figure)| figure.0).collect::<String>().into())
            }
            // Drop the info string: it would become a CSS class, which could collide with one of the page's.
            Event::Start(Tag::CodeBlock(_)) => Event::Start(Tag::CodeBlock(CodeBlockKind::Indented)),
            Event::Start(Tag::HtmlBlock) => {
                let mut raw = String::new();
                while let Some((Event::Html(line) | Event::Text(line), _)) = parser.next() {
                    raw += &line;
                }
                Event::Html(format!("<pre><code>{}</code></pre>\n", Escaped(&raw)).into())
            }
            Event::InlineHtml(raw) => Event::Text(raw),
            Event::Start(Tag::Link { link_type, dest_url, title, id }) => {
                let [start, end] = convert_link(link_type, dest_url, title, id);
                end_events.push(end);
                start
            }
            Event::Start(Tag::Image { link_type, dest_url, title, id }) => {
                let [start, end] = match find_image_source(&dest_url, read_image) {
                    ImageSource::Embedded(url) => [
                        Event::Start(Tag::Image { link_type, dest_url: url.into(), title, id }),
                        Event::End(TagEnd::Image),
                    ],
                    ImageSource::Remote => convert_link(link_type, dest_url, title, id),
                    ImageSource::Missing => [Event::Text("[image: ".into()), Event::Text("]".into())],
                };
                end_events.push(end);
                start
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                end_events.pop().expect("every end event follows its start event")
            }
            Event::FootnoteReference(label) => Event::FootnoteReference(format_footnote_id(&label)),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                Event::Start(Tag::FootnoteDefinition(format_footnote_id(&label)))
            }
            other => other,
        });
    }
    assign_heading_ids(&mut events);
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, move_footnotes_to_end(events).into_iter());
    out.0 += &sanitize_lines(&html);
}

/// The events that open and close a link, or that show its Markdown if `dest_url` could run code.
fn convert_link<'a>(
    link_type: LinkType,
    dest_url: CowStr<'a>,
    title: CowStr<'a>,
    id: CowStr<'a>,
) -> [Event<'a>; 2] {
    let is_safe = get_scheme(&dest_url).is_none_or(|scheme| matches!(&*scheme, "http" | "https" | "mailto"));
    if link_type == LinkType::Email || is_safe {
        [Event::Start(Tag::Link { link_type, dest_url, title, id }), Event::End(TagEnd::Link)]
    } else {
        [Event::Text("[".into()), Event::Text(format!("]({dest_url})").into())]
    }
}

enum ImageSource {
    /// A `data:` URL.
    Embedded(String),
    Remote,
    Missing,
}

fn find_image_source(url: &str, read_image: &mut ImageReader) -> ImageSource {
    match get_scheme(url).as_deref() {
        _ if url.starts_with("data:image/") => ImageSource::Embedded(url.into()),
        None | Some("file") if !url.starts_with("//") => {
            read_image(url).map_or(ImageSource::Missing, ImageSource::Embedded)
        }
        _ => ImageSource::Remote,
    }
}

/// Returns the scheme of `url` in lower case, or `None` if it is relative.
fn get_scheme(url: &str) -> Option<String> {
    let (scheme, _) = url.split_once(':').filter(|(scheme, _)| !scheme.contains(['/', '?', '#']))?;
    Some(scheme.to_ascii_lowercase())
}

/// Labels are case-insensitive. No heading's id has a colon, so the two cannot collide.
fn format_footnote_id(label: &str) -> CowStr<'static> {
    format!("footnote:{}", label.to_lowercase()).into()
}

/// Moves footnote definitions after the text, in the order of their first references.
fn move_footnotes_to_end(events: Vec<Event>) -> Vec<Event> {
    let mut text_events = Vec::new();
    let mut definitions: Vec<(CowStr, Vec<Event>)> = Vec::new();
    let mut reference_indices = FxHashMap::default();
    let mut definition_depth = 0;
    for (index, event) in events.into_iter().enumerate() {
        match &event {
            Event::FootnoteReference(id) if definition_depth == 0 => {
                _ = reference_indices.entry(id.clone()).or_insert(index)
            }
            Event::Start(Tag::FootnoteDefinition(id)) => {
                definitions.extend((definition_depth == 0).then(|| (id.clone(), Vec::new())));
                definition_depth += 1;
            }
            _ => {}
        }
        let is_definition_end = event == Event::End(TagEnd::FootnoteDefinition);
        match definitions.last_mut() {
            Some((_, definition)) if definition_depth > 0 => definition.push(event),
            _ => text_events.push(event),
        }
        definition_depth -= usize::from(is_definition_end);
    }
    definitions.sort_by_key(|(id, _)| reference_indices.get(id).copied().unwrap_or(usize::MAX));
    text_events.extend(definitions.into_iter().flat_map(|(_, definition)| definition));
    text_events
}

/// Returns the text of the first top-level heading.
pub fn find_title(markdown: &str) -> Option<String> {
    let events: Vec<Event> = Parser::new_ext(markdown, MARKDOWN_OPTIONS).collect();
    let is_title =
        |event: &Event| matches!(event, Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }));
    events.iter().position(is_title).map(|start| extract_heading_text(&events[start..]))
}

/// Assigns each heading the id that code hosts derive from its text, so that links within a lesson resolve.
fn assign_heading_ids(events: &mut [Event]) {
    for start in 0..events.len() {
        if matches!(events[start], Event::Start(Tag::Heading { .. })) {
            let mut name = extract_heading_text(&events[start..]).to_lowercase().replace(' ', "-");
            name.retain(|character| character.is_alphanumeric() || matches!(character, '-' | '_'));
            if let Event::Start(Tag::Heading { id, .. }) = &mut events[start] {
                *id = Some(name.into());
            }
        }
    }
}

fn extract_heading_text(events: &[Event]) -> String {
    let inside = events.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
    inside
        .filter_map(
            |event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None },
        )
        .collect()
}
