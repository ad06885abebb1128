//! The bars of load per node, which several views share.

use crate::sim::Figures;
use crate::tui::prelude::*;
use crate::tui::widgets::bars::{Bar, Bars};

/// An axis label for a deviation.
pub fn percent_tick(percent: f64) -> String {
    let size = if percent.abs() < 1e4 { significant(percent, 2) } else { compact(percent) };
    format!("{}{size}%", when(percent > 0.0, "+"))
}

/// A chart of one bar a node.
pub struct NodeBars<'a> {
    /// Its axis, and its bars and bands by node.
    pub bars: Bars<'a>,
    /// What the caption says while there is no cursor.
    pub legend: String,
    pub rescaled_from: Option<f64>,
}

impl NodeBars<'_> {
    /// Draws the bars in the chosen order, with their zones and a caption.
    pub fn draw(self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        let (cluster, order) = (&charted.scenario.cluster, session.view_settings.order);
        let node = |place: usize| charted.order[place] as usize;
        let cursor = session.cursor.filter(|&node| node < charted.order.len());
        let zone_name = |zone: u32| cluster.zones.label(zone as usize);
        let per_column = Bars::per_column(charted.order.len(), area.width);
        let has_zones = area.height > 9 && cluster.has_shared_zones() && (order == Order::Zone || per_column == 1);
        let bars = Bars {
            count: charted.order.len(),
            bar: &|place| Bar { zone: Some(cluster.colour_of(node(place)) as u32), ..(self.bars.bar)(node(place)) },
            // A shared column has no one name, unless the nodes are in their own order.
            name: &|place, room| when(per_column == 1 || order == Order::Node, cluster.nodes.brief(node(place), room)),
            zone_name: has_zones.then_some(&zone_name),
            band: &|place| (self.bars.band)(node(place)),
            cursor: cursor.map(|node| charted.place_of(node)),
            click: Some(&|place| Click::Node(node(place))),
            ..self.bars
        };
        bars.draw(canvas, above(area, 1));

        let mut caption = row(area, area.height.saturating_sub(1));
        if let Some(was) = self.rescaled_from {
            let text = format!("axis was {}", (bars.tick)(was));
            caption = canvas.text(caption, vec![canvas.key(text).reversed(), " ".into()]);
        }
        let range =
            format!("▒ range of {}{}", counted(per_column, "node"), when(canvas.is_calm && has_zones, ", by zone"));
        let parts = match cursor {
            Some(node) => describe_node(charted, node),
            None => (per_column != 1).then_some(range).into_iter().chain([self.legend]).collect(),
        };
        let style = if cursor.is_some() { Style::new().bold() } else { canvas.theme.muted() };
        for part in parts.iter().flat_map(|part| part.split("  ")) {
            if part.width() <= caption.width.into() {
                caption = canvas.styled(caption, format!("{part}  "), style);
            }
        }
    }
}

/// The most important first, since those that do not fit are left out.
fn describe_node(charted: &Charted, node: usize) -> Vec<String> {
    let (scenario, figures) = (&charted.scenario, charted.figures());
    let (cluster, nodes) = (&scenario.cluster, &figures.nodes);
    let mut parts = vec![format!("▲ node {}", cluster.nodes.label(node))];
    parts.push(match (nodes.deviation_pct(node), scenario.state_of(node)) {
        (None, state @ ("failed" | "removed")) => state.into(),
        (None, _) => format!("{} (no weight)", whole(nodes.load[node])),
        (Some(off), _) => format!("{} ({})", whole(nodes.load[node]), signed(off)),
    });
    let taken = figures.failure.as_ref().map(|failure| failure.shift[node]).filter(|&shift| shift > 0.0);
    parts.extend(taken.map(|taken| format!("took over {}", whole(taken))));
    if let Some(change) = &charted.change {
        let moved =
            [("got", change.received[node]), ("gave", change.gave[node])].into_iter().filter(|(_, copies)| *copies > 0);
        parts.extend(moved.map(|(verb, copies)| format!("{verb} {}", whole(copies as f64))));
    }
    parts.extend(scenario.source.remark(node as u32).map(String::from));
    parts.push(match scenario.source.address(node as u32) {
        Some(address) => printable(&address).into_owned(),
        None => format!("zone {}", cluster.zones.label(cluster.zone(node))),
    });
    parts.push(format!("fair {}", whole(nodes.fair[node])));
    parts.push(format!("weight {}", significant(cluster.weights[node], 4)));
    parts
}

/// How far luck alone takes each node below and above its share, in percent.
fn luck(charted: &Charted) -> impl Fn(usize) -> [f64; 2] {
    let (band_of, fair) = (charted.luck_band(), &charted.figures().nodes.fair);
    move |node| {
        let band = band_of(fair[node]);
        [band.under_pct, band.over_pct]
    }
}

fn describe_luck(charted: &Charted) -> String {
    match luck(charted)(charted.figures().nodes.balance.fullest).map(signed) {
        [_, over] if over == "0%" => String::new(),
        [under, over] if under == over => format!("··· luck alone: ±{}", over.trim_start_matches('+')),
        [under, over] => format!("··· luck: {} to {over}", under.replace('+', "-")),
    }
}

/// The axis of deviations from the fair share.
pub fn of_deviations(session: &Session) -> Bars<'static> {
    let reach = session.scales.deviation.end;
    Bars { up: reach, down: reach.min(100.0), tick: &percent_tick, mark_name: "fair", ..Bars::default() }
}

/// The loads, or their deviations if the view asks for those.
pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
    if !session.view_settings.deviation {
        return draw_loads(canvas, area, session, charted);
    }
    let value = |node| charted.figures().nodes.deviation_pct(node).unwrap_or(0.0);
    let bar = &|node| Bar { value: value(node), crossed: !charted.scenario.is_up(node), ..Bar::default() };
    let bars = Bars { bar, band: &luck(charted), ..of_deviations(session) };
    let (legend, rescaled_from) = (describe_luck(charted), session.scales.deviation.was);
    NodeBars { bars, legend, rescaled_from }.draw(canvas, area, session, charted);
}

/// Load from zero, with any takeover, overflow or hot key stacked on top.
pub fn draw_loads(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
    let (scenario, Figures { nodes, failure, .. }, luck) = (&charted.scenario, charted.figures(), luck(charted));
    let (axis, keys, limits, round) =
        (session.scales.load, charted.axis_keys(), charted.limits(), charted.round.as_ref());
    let hot_key =
        charted.hot_key.as_ref().filter(|_| failure.is_none() && !charted.is_exact() && !scenario.is_in_order());
    // The load of a cascade's last round is on its way to where it is now.
    let landed = round.map_or(1.0, |round| round.landed());
    let earlier = round.and_then(|round| round.earlier.as_ref()).filter(|_| landed < 1.0);
    let bar = |node: usize| {
        let (now, shift) = (nodes.load[node], failure.as_ref().map_or(0.0, |failure| failure.shift[node]));
        let load =
            earlier.map(|earlier| earlier.counted.nodes.load[node]).map_or(now, |was| was + (now - was) * landed);
        let extra = match (&charted.bound, hot_key) {
            _ if charted.flashing().binary_search(&(node as u32)).is_ok() => load,
            (Some(bound), _) => bound.overflow[node],
            (_, Some(hot)) if hot.nodes.contains(&(node as u32)) => hot.requests,
            _ => (shift + load - now).max(0.0),
        };
        let mark = limits.as_ref().map_or(nodes.fair[node], |(limits, _)| limits[node]);
        let gone = !scenario.is_up(node) && load == 0.0;
        Bar { value: if gone { -shift } else { load }, extra, mark, gone, crossed: gone, ..Bar::default() }
    };
    // A lesson brings in luck by showing the deviations.
    let (has_band, luck_legend) = (limits.is_none() && !canvas.is_calm, when(!canvas.is_calm, describe_luck(charted)));
    let fair = match (scenario.cluster.is_weighted(), &limits) {
        (true, Some((_, name))) => format!("╌╌ each node's {name}"),
        (false, Some((limits, name))) => format!("╌╌ {name} {}", whole(largest(limits))),
        (true, None) => "╌╌ each node's fair share".into(),
        (false, None) => format!("╌╌ fair {}", whole(nodes.fair[nodes.balance.fullest])),
    };
    let legend = match failure {
        _ if charted.bound.is_some() => format!("+ overflow from full nodes  {fair}"),
        Some(_) if scenario.about().no_takeover.is_some() => format!("✗ failed  {fair}"),
        Some(_) => format!("✗ failed  + takes over  {fair}"),
        None if limits.is_some() => fair,
        None if let Some(hot) = hot_key => format!("+ key \"{}\" alone  {fair}", clipped(&hot.key, 30)),
        // With weights, the node that holds the most need not be the fullest for its size.
        None if scenario.cluster.is_weighted() => format!("{fair}  {luck_legend}"),
        None => format!(
            "fullest {}, emptiest {}  {fair}  {luck_legend}",
            whole(nodes.balance.max),
            whole(nodes.balance.min)
        ),
    };
    // Results of different numbers of keys can share a scale only as parts of their keys.
    let of_keys = |copies: f64| format!("{}%", significant(100.0 * copies / keys, 2));
    let bars = Bars {
        bar: &bar,
        band: &|node| luck(node).map(|percent| if has_band { percent / 100.0 * nodes.fair[node] } else { 0.0 }),
        up: axis.end.max(1e-12) * keys,
        tick: if session.results.both().map(|each| each.keys).all_equal() { &compact } else { &of_keys },
        mark_name: if limits.is_some() { "limit" } else { "fair" },
        ..Bars::default()
    };
    NodeBars { bars, legend, rescaled_from: axis.was.map(|was| was * keys) }.draw(canvas, area, session, charted);
}
