//! What stands beside a ring whose owners are to be worked out: the givens, and nothing that follows from them.

use super::Stage;
use crate::tui::prelude::*;

pub fn draw(canvas: &mut Canvas, area: Rect, stage: &Stage) {
    let (scene, scenario) = (stage.scene, &stage.scenario);
    let (cluster, space) = (&scenario.cluster, &scenario.space);
    let inside = canvas.heading(area, "Nodes", &[]);
    let shown = cluster.node_count().min(inside.height.into());
    for node in 0..shown {
        let mut anchors = scene.slots.iter().filter(|slot| slot.node as usize == node && !scene.is_table()).peekable();
        let at =
            anchors.peek().is_some().then(|| format!("at {}", anchors.map(|slot| space.position(slot.end)).join(", ")));
        let zone = (cluster.has_zones()).then(|| format!("zone {}", cluster.zones.brief(cluster.zone(node), 10)));
        let state = (!scenario.is_up(node)).then(|| scenario.state_of(node).to_owned());
        let facts = format!(" {}", [at, zone, state].into_iter().flatten().join(", "));
        canvas.text(
            row(inside, node as u16),
            vec![stage.plate(canvas, node, &cluster.nodes.brief(node, 10)), facts.into()],
        );
    }
    let inside = canvas.heading(below(inside, shown as u16 + 1), "Keys and their hashes", &[]);
    let keys = scene.keys.iter().take(scene.named);
    let keys = keys.map(|key| format!("{}={}", shortened(&key.name, 12), space.position(key.point)));
    canvas.paragraph(inside, &keys.format("  ").to_string(), Style::new());
}
