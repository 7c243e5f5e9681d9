//! `glyphmill completions` and `glyphmill man`

use std::path::Path;

use anyhow::Result;
use clap::{ArgGroup, Command};
use clap_complete::Shell;
use clap_mangen::Man;

use super::output::Output;

/// Written to memory first, because `generate` panics on a write error.
pub(super) fn completions(mut command: Command, shell: Shell) -> Result<u8> {
    let mut script = Vec::new();
    command.build();
    clap_complete::generate(shell, &mut without_hidden(&command), "glyphmill", &mut script);
    Output::save(Path::new("-"), &script)?;
    Ok(0)
}

/// The completion scripts would offer hidden commands and flags too.
fn without_hidden(command: &Command) -> Command {
    let commands = command.get_subcommands().filter(|command| !command.is_hide_set());
    Command::new(&*command.get_name().to_owned().leak())
        .about(command.get_about().cloned().unwrap_or_default())
        .disable_help_flag(true)
        .disable_help_subcommand(true)
        .version(env!("CARGO_PKG_VERSION"))
        .disable_version_flag(true)
        .args(command.get_arguments().filter(|arg| !arg.is_hide_set()))
        .groups(command.get_groups().map(|group| ArgGroup::new(group.get_id())))
        .subcommands(commands.map(without_hidden))
}

/// One page, with a section for each command.
pub(super) fn man(command: Command) -> Result<u8> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (main, mut page) = (Man::new(command.clone()), Vec::new());
    main.render_title(&mut page)?;
    main.render_name_section(&mut page)?;
    main.render_synopsis_section(&mut page)?;
    main.render_extra_section(&mut page)?;
    let mut page = String::from_utf8(page)?.replace(".SH EXTRA", ".SH DESCRIPTION");
    for command in command.get_subcommands().filter(|command| !command.is_hide_set()) {
        let (man, mut section) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut section)?;
        man.render_description_section(&mut section)?;
        man.render_options_section(&mut section)?;
        man.render_extra_section(&mut section)?;
        let section =
            String::from_utf8(section)?.replace(".SH EXTRA", ".PP").replace(".SH ", ".SS ");
        page += &format!(".SH \"GLYPHMILL {}\"\n{section}", command.get_name().to_uppercase());
    }
    Output::save(Path::new("-"), page.as_bytes())?;
    Ok(0)
}
