//! The output of `nodetool ring`.

use super::{Cassandra, given_tokens};
use crate::cluster::{Cluster, Names, Position};
use crate::systems::{File, Reading, has_line};
use itertools::Itertools;
use std::sync::Arc;

const STATES: [&str; 4] = ["Normal", "Leaving", "Joining", "Moving"];

fn is_status(text: &str) -> bool {
    has_line(text, &["Status=Up/Down", "|/ State="])
}

fn is_configuration(text: &str) -> bool {
    has_line(text, &["cluster_name:", "num_tokens:", "seed_provider:"])
}

/// Where a row's status is. Its state comes next.
fn status_at(words: &[&str]) -> Option<usize> {
    words.windows(2).position(|pair| ["Up", "Down", "?"].contains(&pair[0]) && STATES.contains(&pair[1]))
}

pub fn recognises(text: &str) -> bool {
    let is_row = |line: &str| status_at(&line.split_whitespace().collect::<Vec<_>>()).is_some();
    text.lines().take(100).any(is_row)
        || (has_line(text, &["Datacenter: "]) && has_line(text, &["====="]))
        || is_status(text)
        || is_configuration(text)
}

#[derive(Default)]
struct Datacenter<'a> {
    name: String,
    line: usize,
    /// The highest token, which stands alone under the header, and that of the last row with its line.
    announced: Option<i64>,
    last: Option<(i64, usize)>,
    racks: Vec<&'a str>,
}

pub fn read(file: &File) -> Reading {
    if is_status(file.head()) || is_configuration(file.head()) {
        let what = if is_status(file.head()) { "the output of nodetool status" } else { "cassandra.yaml" };
        return file.fault(format!("this is {what}, which does not list the tokens; use the output of nodetool ring"));
    } else if !file.is_recognised {
        return Ok(None);
    }
    file.has_no_pools()?;
    let (mut datacenters, mut names, mut states) = (Vec::<Datacenter>::new(), Names::default(), Vec::new());
    let (mut places, mut positions, mut taken) =
        (Vec::new(), Vec::<Vec<Position>>::new(), foldhash::HashSet::default());
    let is_address =
        |word: &str| word.starts_with(|c: char| c.is_ascii_hexdigit()) && word.matches(['.', ':']).count() > 1;
    for (line, words) in file.rows() {
        let count = datacenters.len();
        let (status, datacenter) = match (&words[..], status_at(&words), datacenters.last_mut()) {
            (["Datacenter:", name @ ..], ..) => {
                datacenters.push(Datacenter { name: name.join(" "), line, ..Datacenter::default() });
                continue;
            }
            (_, Some(status @ 2..), Some(datacenter)) if words.len() >= status + 5 => (status, datacenter),
            (_, Some(_), None) => {
                return file
                    .fault_at(line, "no line \"Datacenter: NAME\" stands above this; is the beginning cut off?");
            }
            ([token], None, Some(datacenter @ Datacenter { last: None, .. })) if let Ok(token) = token.parse() => {
                datacenter.announced = Some(token);
                continue;
            }
            (_, None, _) if count == 0 || !is_address(words[0]) => continue,
            _ => return file.fault_at(line, "this is not a whole row of nodetool ring; is it cut off or wrapped?"),
        };
        let Ok(token) = words[words.len() - 1].parse::<i64>() else {
            let reasons = "it is cut off, or the partitioner is not Murmur3Partitioner";
            return file.fault_at(line, format!("this row does not end in a 64-bit token; {reasons}"));
        };
        let rack = datacenter.racks.iter().position(|&rack| rack == words[1]).unwrap_or(datacenter.racks.len());
        datacenter.racks.extend((rack == datacenter.racks.len()).then_some(words[1]));
        datacenter.last = Some((token, line));
        let node = names.insert(words[0]);
        if node == places.len() {
            places.push((count - 1, rack));
            positions.push(Vec::new());
            let state = words[status..][..2].iter().filter(|word| !["Up", "Normal"].contains(word)).join(", ");
            states.extend((!state.is_empty()).then(|| (node as u32, format!("listed as {state}"))));
        } else if places[node] != (count - 1, rack) {
            return file.fault_at(line, "this node has another rack or datacenter here than above");
        }
        // A node that is still joining serves no range yet.
        if words[status + 1] != "Joining" {
            if !taken.insert(token) {
                return file.fault_at(line, format!("token {token} is listed twice"));
            }
            positions[node].push(token.into());
        }
    }
    for Datacenter { line, announced, last, .. } in &datacenters {
        match (announced, last) {
            (_, None) => return file.fault_at(*line, "this datacenter has no rows; is the text cut off?"),
            (Some(highest), Some((token, line))) if token != highest => {
                let cause = format!("the rows stop here, short of the datacenter's last token, {highest}");
                return file.fault_at(*line, format!("{cause}; the text is cut off"));
            }
            _ => {}
        }
    }
    if taken.is_empty() {
        return file.fault("no node has a token; use the whole output of nodetool ring");
    }
    let (mut racks, mut datacenter_of) = (Names::default(), Vec::new());
    let rack_of = places.into_iter().map(|(number, rack)| {
        let Datacenter { name, racks: own, .. } = &datacenters[number];
        let rack =
            racks.insert(&if datacenters.len() > 1 { format!("{name}/{}", own[rack]) } else { own[rack].into() });
        datacenter_of.extend((rack == datacenter_of.len() && datacenters.len() > 1).then_some(number as u32));
        rack as u32
    });
    let (rack_of, weights) = (rack_of.collect(), positions.iter().map(|tokens| tokens.len() as f64).collect());
    let mut cluster = Cluster::new(names, racks, rack_of, weights);
    (cluster.positions, cluster.was_placed) = (positions, true);
    Ok(Some((Arc::new(Cassandra { tokens: given_tokens(&cluster), datacenter_of, states }), cluster)))
}
