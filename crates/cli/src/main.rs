//! The `whyplan` command.

use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use whyplan_engine::{Analysis, Format};

/// Says why a Terraform or OpenTofu plan changes what it changes.
#[derive(Parser)]
#[command(version, arg_required_else_help = true, after_help = EXAMPLE)]
struct Arguments {
    /// The output of `terraform show -json PLANFILE`, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Output::Text)]
    format: Output,
}

const EXAMPLE: &str = "Example:\n  terraform plan -out=tfplan\n  terraform show -json tfplan | whyplan -";

#[derive(Clone, Copy, ValueEnum)]
enum Output {
    Text,
    Markdown,
    Json,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            anstream::eprintln!("whyplan: {message}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Result<(), String> {
    let mut analysis = Analysis::new();
    for path in &arguments.paths {
        let name = name(path);
        let bytes = read(path).map_err(|error| format!("{name}: {error}"))?;
        analysis.add(&name, bytes).map_err(|refusal| format!("{name}: {refusal}"))?;
    }
    if let Some(unused) = analysis.inputs().iter().find(|input| !input.is_used) {
        return Err(format!("{} is one of several plans. Give one plan at a time.", unused.name));
    }
    let format = match arguments.format {
        // The stream drops the colour codes when it is not a terminal, or NO_COLOR is set.
        Output::Text => Format::Ansi,
        Output::Markdown => Format::Markdown,
        Output::Json => Format::Json,
    };
    match anstream::stdout().write_all(analysis.render(format).as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(()),
    }
}

fn name(path: &Path) -> String {
    if path == Path::new("-") {
        "standard input".into()
    } else {
        path.to_string_lossy().replace(char::is_control, "?")
    }
}

fn read(path: &Path) -> io::Result<Vec<u8>> {
    if path == Path::new("-") {
        let mut bytes = Vec::new();
        io::stdin().read_to_end(&mut bytes)?;
        Ok(bytes)
    } else if path.is_dir() {
        Err(io::Error::other(format!("This is a folder, and whyplan reads a plan as JSON.\n\n{EXAMPLE}")))
    } else {
        std::fs::read(path)
    }
}
