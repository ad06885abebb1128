//! The bars of load per node, which several views share.

use crate::text::{clipped, compact, counted, printable, signed, significant, whole};
use crate::tui::canvas::Click;
use crate::tui::canvas::{Canvas, row};
use crate::tui::session::{Charted, Session};
use crate::tui::view_settings::Order;
use crate::tui::widgets::bars::{Bar, Bars};
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::Span;

/// An axis label for a deviation.
pub fn percent_tick(percent: f64) -> String {
    format!(
        "{}{}%",
        if percent > 0.0 { "+" } else { "" },
        if percent.abs() < 1e4 { significant(percent, 2) } else { compact(percent) }
    )
}

/// What a chart of one bar a node shows on which axis.
pub struct NodeBars<'a> {
    pub bar: &'a dyn Fn(usize) -> Bar,
    pub band: Option<&'a dyn Fn(usize) -> [f64; 2]>,
    pub up: f64,
    pub down: f64,
    pub tick: &'a dyn Fn(f64) -> String,
    pub mark_name: &'a str,
    /// What the caption says while there is no cursor.
    pub legend: String,
    pub rescaled_from: Option<f64>,
}

impl NodeBars<'_> {
    /// Draws the bars in the chosen order, with their zones and a caption.
    pub fn draw(&self, canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted) {
        let cluster = &charted.outcome.scenario.cluster;
        let node = |place: usize| charted.order[place] as usize;
        let cursor = session.cursor.filter(|&node| node < charted.order.len());
        let zone_name = |zone: u32| cluster.zones.label(zone as usize);
        let band = |place| self.band.map_or([0.0; 2], |band| band(node(place)));
        let roomy = Bars::per_column(charted.order.len(), area.width) == 1;
        let bars = Bars {
            count: charted.order.len(),
            bar: &|place| Bar { zone: Some(cluster.colour_of(node(place)) as u32), ..(self.bar)(node(place)) },
            // A shared column has no one name, unless the nodes are in their own order.
            name: &|place, room| {
                if roomy || session.view_settings.order == Order::Node {
                    cluster.nodes.brief(node(place), room)
                } else {
                    String::new()
                }
            },
            zone_name: (area.height > 9
                && (2..cluster.node_count()).contains(&cluster.zones.count())
                && (session.view_settings.order == Order::Zone || roomy))
                .then_some(&zone_name),
            up: self.up,
            down: self.down,
            tick: self.tick,
            mark_name: self.mark_name,
            band: Some(&band),
            cursor: cursor.map(|node| charted.place_of(node)),
            click: Some(&|place| Click::Node(node(place))),
        };
        bars.draw(canvas, Rect { height: area.height.saturating_sub(1), ..area });

        let mut caption = row(area, area.height.saturating_sub(1));
        if let Some(was) = self.rescaled_from {
            let text = format!("axis was {}", (self.tick)(was));
            caption = canvas.text(caption, vec![Span::styled(text, canvas.theme.accent().reversed()), " ".into()]);
        }
        let parts = match (cursor, Bars::per_column(bars.count, area.width)) {
            (Some(node), _) => describe_node(charted, node),
            (None, 1) => vec![self.legend.clone()],
            (None, nodes) => vec![
                format!(
                    "▒ range of {}{}",
                    counted(nodes, "node"),
                    if canvas.is_calm && bars.zone_name.is_some() { ", by zone" } else { "" }
                ),
                self.legend.clone(),
            ],
        };
        let style = if cursor.is_some() { Style::new().bold() } else { canvas.theme.muted() };
        for part in parts.iter().flat_map(|part| part.split("  ")) {
            if Span::raw(part).width() <= caption.width.into() {
                caption = canvas.text(caption, Span::styled(format!("{part}  "), style));
            }
        }
    }
}

/// The most important first, since those that do not fit are left out.
fn describe_node(charted: &Charted, node: usize) -> Vec<String> {
    let (scenario, figures) = (&charted.outcome.scenario, charted.figures());
    let (cluster, nodes) = (&scenario.cluster, &figures.nodes);
    let mut parts = vec![format!("▲ node {}", cluster.nodes.label(node))];
    parts.push(match (nodes.deviation_pct(node), scenario.state_of(node)) {
        (None, state @ ("failed" | "removed")) => state.into(),
        (None, _) => format!("{} (no weight)", whole(nodes.load[node])),
        (Some(off), _) => format!("{} ({})", whole(nodes.load[node]), signed(off)),
    });
    let taken = figures.failure.as_ref().map(|failure| failure.shift[node]).filter(|&shift| shift > 0.0);
    parts.extend(taken.map(|taken| format!("took over {}", whole(taken))));
    if let Some(change) = &charted.outcome.change {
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

/// Load from zero with any takeover stacked on top, or load as a deviation from the fair share.
pub fn draw(canvas: &mut Canvas, area: Rect, session: &Session, charted: &Charted, as_deviation: bool) {
    let (outcome, figures, luck) = (&charted.outcome, charted.figures(), charted.luck());
    let nodes = &figures.nodes;
    let gone = |node: usize| outcome.scenario.failed[node] || outcome.scenario.cluster.removed[node];
    let shift = |node: usize| figures.failure.as_ref().map_or(0.0, |failure| failure.shift[node]);
    let luck = |node: usize| {
        let band = luck(nodes.fair[node]);
        [band.under_pct, band.over_pct]
    };
    // A lesson brings in luck by showing the deviations.
    let has_band = as_deviation || !canvas.is_calm;
    let luck_legend = match luck(nodes.balance.fullest).map(signed) {
        _ if !has_band => String::new(),
        [_, over] if over == "0%" => String::new(),
        [under, over] if under == over => format!("··· luck alone: ±{}", over.trim_start_matches('+')),
        [under, over] => format!("··· luck: {} to {over}", under.replace('+', "-")),
    };
    if as_deviation {
        let axis = session.scales.deviation;
        let bars = NodeBars {
            bar: &|node| Bar { value: nodes.deviation_pct(node).unwrap_or(0.0), crossed: gone(node), ..Bar::default() },
            band: Some(&luck),
            up: axis.end,
            down: axis.end.min(100.0),
            tick: &percent_tick,
            mark_name: "fair",
            legend: luck_legend,
            rescaled_from: axis.was,
        };
        return bars.draw(canvas, area, session, charted);
    }
    let (axis, keys) = (session.scales.load, charted.axis_keys());
    let (limits, round) = (charted.limits(), charted.round.as_ref());
    // The load of a cascade's last round is on its way to where it is now.
    let earlier = round
        .and_then(|round| Some((&round.earlier.as_ref()?.counted.nodes.load, round.landed())))
        .filter(|(_, landed)| *landed < 1.0);
    let load = |node: usize| {
        earlier.map_or(nodes.load[node], |(was, landed)| was[node] + (nodes.load[node] - was[node]) * landed)
    };
    let gone = |node: usize| gone(node) && load(node) == 0.0;
    let is_flashing =
        |node: usize| round.is_some_and(|round| round.is_lit() && round.falling.binary_search(&(node as u32)).is_ok());
    let fair = match outcome.scenario.cluster.is_weighted() {
        true if let Some((_, name)) = limits => format!("╌╌ each node's {name}"),
        false if let Some((limits, name)) = &limits => {
            format!("╌╌ {name} {}", whole(limits.iter().copied().fold(0.0, f64::max)))
        }
        true => "╌╌ each node's fair share".into(),
        false => format!("╌╌ fair {}", whole(nodes.fair[nodes.balance.fullest])),
    };
    // Results of different numbers of keys can share a scale only as parts of their keys.
    let keys_differ = session
        .results
        .pinned
        .as_ref()
        .zip(session.results.live.as_ref())
        .is_some_and(|(pinned, live)| pinned.outcome.keys != live.outcome.keys);
    let of_keys = |copies: f64| format!("{}%", significant(100.0 * copies / keys, 2));
    let hot_key = outcome
        .hot_key
        .as_ref()
        .filter(|_| figures.failure.is_none() && !charted.is_exact() && !outcome.scenario.is_in_order());
    let bars = NodeBars {
        bar: &|node| Bar {
            value: if gone(node) { -shift(node) } else { load(node) },
            extra: match (&outcome.bound, hot_key) {
                _ if is_flashing(node) => load(node),
                (Some(bound), _) => bound.overflow[node],
                (_, Some(hot)) if hot.nodes.contains(&(node as u32)) => hot.requests,
                _ => (shift(node) + load(node) - nodes.load[node]).max(0.0),
            },
            mark: limits.as_ref().map_or(nodes.fair[node], |(limits, _)| limits[node]),
            gone: gone(node),
            crossed: gone(node),
            ..Bar::default()
        },
        band: Some(&|node| {
            luck(node)
                .map(|percent| if limits.is_some() || !has_band { 0.0 } else { percent / 100.0 * nodes.fair[node] })
        }),
        up: axis.end.max(1e-12) * keys,
        down: 0.0,
        tick: if keys_differ { &of_keys } else { &compact },
        mark_name: if limits.is_some() { "limit" } else { "fair" },
        legend: match () {
            _ if outcome.bound.is_some() => format!("+ overflow from full nodes  {fair}"),
            _ if limits.is_some() && figures.failure.is_none() => fair,
            _ if figures.failure.is_some() && outcome.scenario.about().no_takeover.is_some() => {
                format!("✗ failed  {fair}")
            }
            _ if figures.failure.is_some() => format!("✗ failed  + takes over  {fair}"),
            _ if let Some(hot) = hot_key => format!("+ key \"{}\" alone  {fair}", clipped(&hot.key, 30)),
            // With weights, the node that holds the most need not be the fullest for its size.
            _ if outcome.scenario.cluster.is_weighted() => format!("{fair}  {luck_legend}"),
            _ => format!(
                "fullest {}, emptiest {}  {fair}  {luck_legend}",
                whole(nodes.balance.max),
                whole(nodes.balance.min)
            ),
        },
        rescaled_from: axis.was.map(|was| was * keys),
    };
    bars.draw(canvas, area, session, charted);
}
