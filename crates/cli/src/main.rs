//! The `whyplan` command.

mod load;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, ValueEnum};
use whyplan_engine::Format;
use whyplan_engine::report::Usage;

/// Says why a Terraform or OpenTofu plan changes what it changes.
#[derive(Parser)]
#[command(version, arg_required_else_help = true, after_help = EXAMPLES)]
struct Arguments {
    /// A saved plan, plan JSON, plan text, state or provider schema; a folder of them; or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The plan that was applied just before, which proves what returns after an apply
    #[arg(long, value_name = "PLAN")]
    previous: Option<PathBuf>,

    /// What to print
    #[arg(long, value_enum, default_value_t = Output::Text)]
    format: Output,
}

const EXAMPLES: &str = "Examples:
  terraform plan -out=tfplan && whyplan tfplan
  terraform plan | whyplan -
  whyplan second.tfplan --previous first.tfplan";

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
    let analysis = load::load(&arguments.paths, arguments.previous.as_deref())?;
    if analysis.overview().is_none() {
        return Err(
            "There is no plan or state to explain. This saves a plan:\n\nterraform plan -out=tfplan".into()
        );
    }
    for input in
        analysis.inputs().iter().filter(|input| !matches!(input.usage, Usage::Used | Usage::Previous))
    {
        anstream::eprintln!("whyplan: {} ({}): {}", input.name, input.kind.label(), input.usage.label());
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
