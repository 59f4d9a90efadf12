//! Joins one language's successful inputs into a program, which prints their output and their values.

use super::verify::{ExpectedRun, Mismatch, find_mismatch};
use crate::compiler::frontend::{
    FrontEndArtifacts, Language, Redefinitions, SessionEnvironment, SessionInput, TokenClass,
};
use crate::compiler::opt::Level;
use crate::compiler::pipeline;
use crate::compiler::pipeline::Engine;
use crate::compiler::source::{SourceId, Sources, Stage};
use crate::session::stdin_replay::RunRecord;
use crate::session::workspace::Workspace;
use crate::session::{LogEntry, Session, SessionError, Settings};
use crate::system;
use rustc_hash::FxHashMap;
use std::path::Path;

/// The maximum length of an input that is quoted in a message.
const MAX_QUOTED_CHARACTERS: usize = 60;

/// An input that succeeded, and has been neither undone nor reset.
struct SavedInput<'a> {
    source: SourceId,
    entry: &'a LogEntry,
    run: &'a RunRecord,
}

/// The program, before it has been verified.
struct Candidate {
    text: String,
    expected: ExpectedRun,
    /// The source of each of `expected.outputs`.
    input_sources: Vec<SourceId>,
    engine: Engine,
    /// Descriptions of the session's constructs whose semantics differ in a whole program.
    hazards: Vec<&'static str>,
}

/// Returns the program to save at `path`, after a run has verified that its output matches the session's.
pub fn generate_program(
    session: &mut Session,
    language: Language,
    path: &Path,
) -> Result<String, SessionError> {
    let create_error = |reason: String| {
        SessionError::Command(format!(
            "this session is no {} program: {reason}; FILE.md keeps it all",
            language.get_name()
        ))
    };
    let Candidate { text, expected, input_sources, engine, hazards } =
        join_inputs(session, language).map_err(create_error)?;
    let source = system::add_source(
        &mut session.sources,
        language,
        &session.settings.executor.effects,
        Some(path.display().to_string()),
        text.clone(),
    );
    if has_file_reference(&session.sources, source, language, path) {
        return Err(create_error(format!("it uses the file {}, which saving would replace", path.display())));
    }
    // Use the same options as `cutaway run`.
    let compiler =
        pipeline::Options { language, engine, level: Level::HIGHEST, ..session.settings.compiler.clone() };
    let settings = Settings { compiler, ..session.settings.clone() };
    let program = pipeline::compile_source(&session.sources, source, None, &settings.compiler);
    let mismatch = match &program.error {
        Some(error) => Some(Mismatch::Error(error.clone())),
        None => find_mismatch(&program, expected, &session.sources, &settings)?,
    };
    let reason = match mismatch {
        None => return Ok(text),
        Some(Mismatch::Error(error)) if error.stage == Stage::Speculation => {
            return Err(create_error(format!(
                "its output cannot be verified without side effects ({})",
                error.message
            )));
        }
        Some(Mismatch::Error(error)) => format!("as one program, it fails ({})", error.message),
        Some(Mismatch::Output { input_index }) => {
            let input = quote_input(&session.sources, input_sources[input_index]);
            format!("as one program, it does not print what `{input}` printed")
        }
        Some(Mismatch::ExtraOutput) => "as one program, it prints more than the session did".into(),
        Some(Mismatch::Timeout(timeout)) => {
            format!("as one program, it is still running after {} seconds", timeout.as_secs())
        }
    };
    Err(create_error(match hazards.is_empty() {
        true => reason,
        false => format!("{reason}, perhaps because {}", hazards.join(", or because ")),
    }))
}

fn join_inputs(session: &Session, language: Language) -> Result<Candidate, String> {
    let writer = language.get_front_end().program_writer.as_ref().ok_or("its inputs cannot be joined")?;
    let workspaces = [Engine::Native, Engine::Interp].map(|engine| session.workspaces.get(language, engine));
    if workspaces.into_iter().flatten().any(Workspace::has_edits) {
        return Err("it ran assembly from `:edit`".into());
    }
    let inputs = list_saved_inputs(session, workspaces.into_iter().flatten());
    if inputs.is_empty() {
        return Err(format!("no {} input has run", language.get_name()));
    }
    let (mut fragments, mut redefinitions) = (Vec::new(), Redefinitions::default());
    let (mut environment, mut expected) = (SessionEnvironment::default(), ExpectedRun::default());
    let mut notes = Vec::new();
    let final_environments: Vec<_> =
        workspaces.into_iter().flatten().map(|workspace| &workspace.environment).collect();
    for SavedInput { source, entry, run } in &inputs {
        let input = quote_input(&session.sources, *source);
        if entry.has_exited {
            return Err(format!("`{input}` calls `exit`, which would end all of it"));
        }
        let options = entry.settings.compiler.clone().with_view_data();
        let compilation = pipeline::compile_source(&session.sources, *source, Some(&environment), &options);
        if let Some(error) = &compilation.error {
            return Err(format!(
                "`{input}` conflicts with the other engine's definitions ({})",
                error.message
            ));
        }
        let value = entry.read_output().value;
        let session_input = SessionInput {
            source: &compilation.source,
            ast: &compilation.frontend.ast,
            value_format: compilation
                .frontend
                .result
                .as_ref()
                .filter(|_| value.is_some())
                .map(|result| result.format),
            has_unterminated_line: entry.lacks_final_newline,
            environment_before: &environment,
            environment_after: compilation.frontend.environment.as_ref().unwrap_or(&environment),
            final_environments: &final_environments,
            is_valid_input: &|text| is_valid_input(text, &environment, &entry.settings),
        };
        fragments.push((writer.write_input)(&session_input, &mut redefinitions)?);

        let mut output = run.output;
        if entry.lacks_final_newline {
            output.append(b"\n");
        }
        if let Some(value) = value {
            output.append(format!("{value}\n").as_bytes());
        }
        expected.outputs.push(output);
        expected.lines_read.extend(run.lines_read.iter().flatten().cloned());
        expected.run_time += run.run_time;
        notes.extend(compilation.frontend.notes);
        environment = compilation.frontend.environment.unwrap_or(environment);
    }
    let text = (writer.join_fragments)(&fragments);

    let uses_engine = |engine| inputs.iter().any(|input| input.entry.settings.compiler.engine == engine);
    let hazards = [
        (uses_engine(Engine::Native) && uses_engine(Engine::Interp), "each engine kept its own definitions"),
        (!redefinitions.is_empty(), "a name is defined twice"),
    ];
    let hazards = hazards.into_iter().filter_map(|(applies, hazard)| applies.then_some(hazard));
    Ok(Candidate {
        expected,
        input_sources: inputs.iter().map(|input| input.source).collect(),
        // The tree-walking interpreter may have been chosen because `cc` is missing.
        engine: if uses_engine(Engine::Native) || !language.has_tree_interpreter() {
            Engine::Native
        } else {
            Engine::Interp
        },
        hazards: hazards.chain((writer.list_hazards)(&text, &notes)).collect(),
        text,
    })
}

/// Whether the front end accepts `text` as an input, after the definitions in `environment`.
fn is_valid_input(text: String, environment: &SessionEnvironment, settings: &Settings) -> bool {
    let mut sources = Sources::default();
    let source = sources.add(None, text);
    let request = crate::compiler::pipeline::Options::new(settings.compiler.language).create_request(
        &source,
        &sources,
        Some(environment),
    );
    settings.compiler.language.translate_source(&request, &mut FrontEndArtifacts::default()).is_ok()
}

/// Returns the committed inputs of `workspaces`, in execution order.
fn list_saved_inputs<'a>(
    session: &'a Session,
    workspaces: impl Iterator<Item = &'a Workspace>,
) -> Vec<SavedInput<'a>> {
    let runs: FxHashMap<_, _> = workspaces.flat_map(Workspace::iter_committed_inputs).collect();
    let find_input = |entry: &'a LogEntry| {
        let source = entry.evaluated.filter(|evaluated| evaluated.edit.is_none())?.source;
        Some(SavedInput { source, entry, run: runs.get(&source)? })
    };
    session.log().iter().filter_map(find_input).collect()
}

/// Whether a string in `program`, or in a file that it loads, names the file at `path`.
fn has_file_reference(sources: &Sources, program: SourceId, language: Language, path: &Path) -> bool {
    let Ok(file) = path.canonicalize() else { return false };
    let is_same_file = |name: &str| {
        [Path::new(name), &path.with_file_name(name)]
            .iter()
            .any(|candidate| candidate.canonicalize().is_ok_and(|candidate| candidate == file))
    };
    // The sources that `program` loads have higher ids.
    (program.0..).map_while(|id| sources.get(SourceId(id))).any(|source| {
        let literals =
            language.scan_tokens(source).into_iter().filter(|token| token.class == TokenClass::Literal);
        literals.filter_map(|token| source.get_text(token.span).strip_circumfix('"', '"')).any(is_same_file)
    })
}

fn quote_input(sources: &Sources, source: SourceId) -> String {
    let text = sources[source].name.as_ref().unwrap_or(&sources[source].text).trim();
    let start: String = text.chars().take_while(|&next| next != '\n').take(MAX_QUOTED_CHARACTERS).collect();
    if start.len() < text.len() { start + " …" } else { start }
}
