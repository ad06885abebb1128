//! The upstreams of an nginx configuration.

use super::Nginx;
use crate::Result;
use crate::error::Located;
use crate::systems::points::Servers;
use crate::systems::{File, Reading, has_line};
use std::sync::Arc;

/// Some words, and the `;`, `{` or `}` that ends them.
struct Statement {
    words: Vec<String>,
    end: char,
    line: usize,
}

pub fn recognises(text: &str) -> bool {
    let is_directive = |line: &str| {
        let line = line.split('#').next().unwrap_or("").trim();
        let starts = ["upstream ", "http", "stream", "events", "server", "location ", "worker_", "hash "];
        // A table's row may end in a semicolon too, but has more of them.
        (line.contains('{') || (line.ends_with(';') && line.contains(' ') && line.matches(';').count() == 1))
            && has_line(line, &starts)
    };
    text.lines().any(is_directive) || (text.contains("upstream") && text.contains('{'))
}

fn statements(file: &File) -> Result<Vec<Statement>> {
    let (mut all, mut words, mut line, mut first_line) = (Vec::new(), Vec::<String>::new(), 1, 1);
    let mut letters = file.text.chars().peekable();
    while let Some(letter) = letters.next() {
        first_line = if words.is_empty() { line } else { first_line };
        match letter {
            '#' => while letters.next_if(|&next| next != '\n').is_some() {},
            ';' | '{' | '}' => all.push(Statement { words: std::mem::take(&mut words), end: letter, line: first_line }),
            _ if letter.is_whitespace() => line += usize::from(letter == '\n'),
            '"' | '\'' => {
                let (mut word, opened) = (String::new(), line);
                loop {
                    match letters.next() {
                        None => return file.fault_at(opened, "a quote is opened here and never closed"),
                        Some('\\') => word.extend(letters.next()),
                        Some(next) if next == letter => break,
                        Some(next) => word.push(next),
                    }
                }
                line += word.matches('\n').count();
                words.push(word);
            }
            _ => {
                let mut word = String::from(letter);
                let goes_on = |word: &str, next: char| {
                    word.ends_with('\\')
                        || !(next.is_whitespace() || next == ';' || (next == '{' && !word.ends_with('$')))
                };
                while let Some(next) = letters.next_if(|&next| goes_on(&word, next)) {
                    word.push(next);
                }
                words.push(word);
            }
        }
    }
    Ok(all)
}

pub fn read(file: &File) -> Reading {
    if !file.is_recognised {
        return Ok(None);
    }
    let all = statements(file)?;
    let mut upstreams: Vec<(String, (usize, &[Statement]))> = Vec::new();
    for (at, Statement { words, end, line }) in all.iter().enumerate() {
        // What a shell printed above a paste runs into the first statement.
        if let ('{', [.., upstream, name]) = (end, &words[..])
            && upstream == "upstream"
        {
            let body = &all[at + 1..];
            let Some(length) =
                body.iter().position(|statement| statement.end != ';').filter(|&end| body[end].end == '}')
            else {
                return file.fault_at(*line, "this upstream is never closed; is the text cut off?");
            };
            if !body[length].words.is_empty() {
                return file.fault_at(body[length].line, "this statement lacks its semicolon");
            }
            if upstreams.iter().any(|(other, _)| other == name) && file.pool.is_none_or(|wanted| wanted == name) {
                return file.fault_at(*line, "an earlier upstream has the same name; keep one");
            }
            upstreams.push((name.clone(), (*line, &body[..length])));
        }
    }
    let is_ring = |statement: &Statement| matches!(&statement.words[..], [hash, _, consistent] if hash == "hash" && consistent == "consistent");
    if file.pool.is_none() && upstreams.iter().any(|(_, (_, body))| body.iter().any(is_ring)) {
        upstreams.retain(|(_, (_, body))| body.iter().any(is_ring));
    }
    if upstreams.is_empty() {
        return file.fault("it has no upstream block; name the file that has it, or pipe in the output of nginx -T");
    }
    let (line, body) = file.pick("upstream", upstreams)?;
    let Some(hash_at) = body.iter().position(is_ring) else {
        return file
            .fault_at(line, "this upstream has no \"hash KEY consistent\", so nginx does not use a ring for it");
    };
    let (mut servers, mut down, mut backups) = (Servers::default(), Vec::new(), Vec::new());
    for (at, Statement { words, line, .. }) in body.iter().enumerate() {
        let has = |wanted: &str| words.iter().skip(2).any(|word| word == wanted);
        match &words[..] {
            [include, ..] if include == "include" => {
                return file.fault_at(*line, "the included file may hold servers; paste its lines here");
            }
            _ if has("server") => return file.fault_at(*line, "this statement lacks its semicolon"),
            [server, ..] if server != "server" => {}
            [_, ..] if has("backup") && at > hash_at => {
                return file.fault_at(*line, "nginx refuses a backup below the hash line; move it above");
            }
            [_, address, parameters @ ..] => {
                let (node, weight) =
                    (servers.weights.len(), parameters.iter().rev().find_map(|word| word.strip_prefix("weight=")));
                servers.add(address, weight.unwrap_or("1")).at_line(file.path, *line)?;
                down.extend(has("down").then_some(node as u32));
                if has("backup") {
                    servers.weights[node] = 0.0;
                    backups.push(node as u32);
                }
            }
            _ => return file.fault_at(*line, "a server needs an address"),
        }
    }
    if servers.weights.len() == backups.len() {
        return file.fault_at(line, "this upstream has no servers on its ring");
    }
    let mut cluster = servers.into_cluster();
    cluster.down = down;
    Ok(Some((Arc::new(Nginx { backups }), cluster)))
}
