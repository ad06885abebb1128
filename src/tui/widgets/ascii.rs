//! Redraws a finished screen for fonts that have nothing but ASCII. Users' own names are left as they are.

use crate::tui::prelude::*;

#[rustfmt::skip]
const STAND_INS: &[(&str, char)] = &[
    ("█▉▊▋▌▐▇▆▅▀", '#'), ("▄▃", '='), ("▂▁", '_'), ("▍▎▏│┃", '|'), ("▓", '%'), ("▒", ':'), ("░·…", '.'),
    ("─╌▔", '-'), ("━", '='), ("╭╮╰╯└┘┤├┬◆", '+'), ("▲↑", '^'), ("▼↓", 'v'), ("←", '<'), ("→▶", '>'),
    ("✓", '+'), ("✗×", 'x'), ("●", '*'), ("•", '.'), ("■", '#'), ("↘↖", '\\'), ("↙↗", '/'), ("○", 'o'), ("±", '~'), ("≠", '!'), ("\u{fffd}", '?'),
];

pub fn convert(buffer: &mut Buffer) {
    for cell in buffer.content.iter_mut().filter(|cell| !cell.symbol().is_ascii()) {
        if let Some(&(_, stand_in)) = STAND_INS.iter().find(|(glyphs, _)| glyphs.contains(cell.symbol())) {
            // A reversed block is a bar that hangs from the top of its cell.
            let hanging = cell.modifier.contains(Modifier::REVERSED) && "▁▂▃▄▅▆▇".contains(cell.symbol());
            let upside_down = if stand_in == '#' { '"' } else { '#' };
            // Half of a block's cell is its background, which a letter would show all of.
            if ('▀'..='█').contains(&cell.symbol().chars().next().unwrap_or(' ')) {
                cell.set_bg(Color::Reset);
            }
            cell.set_char(if hanging { upside_down } else { stand_in });
            cell.modifier.set(Modifier::REVERSED, cell.modifier.contains(Modifier::REVERSED) && !hanging);
        }
    }
}
