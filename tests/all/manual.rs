//! The docs against the product.

use crate::support::{Folder, stdout};

fn read(path: &str) -> String {
    std::fs::read_to_string(path).unwrap()
}

#[test]
#[cfg(unix)]
fn the_manual_lists_the_key_table() {
    let table = ringlab::tui::key_manual();
    assert!(read("docs/manual.md").contains(&table), "docs/manual.md should have:\n{table}");
}

#[test]
fn the_documented_files_work() {
    let (folder, page) = (Folder::new(), read("docs/files.md") + &read("docs/lesson-files.md"));
    let blocks = |language: &str| {
        page.split(&format!("```{language}\n"))
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    folder.write("cluster.csv", &blocks("csv")[0]);
    let [scenario, lesson] = &blocks("toml")[..] else { panic!("one scenario and one lesson are documented") };
    assert!(stdout(&format!("run --scenario {}", folder.write("scenario.toml", scenario))).contains("Even?"));
    assert!(stdout(&format!("lesson {}", folder.write("lesson.toml", lesson))).contains("## Step 2"));
}

#[test]
fn completions_know_the_commands_and_options() {
    for shell in ["bash", "zsh", "fish"] {
        let script = stdout(&format!("completions {shell}"));
        assert!(["lesson", "swift-ring", "holt-zones"].iter().all(|word| script.contains(word)), "{shell}");
    }
}

#[test]
fn the_man_page_names_the_commands_and_options() {
    let page = stdout("man");
    assert!(
        page.contains(".TH ringlab 1")
            && ["ringlab where", "\\-\\-capacity", "Examples"].iter().all(|word| page.contains(word))
    );
}

#[test]
fn the_commands_in_the_docs_run() {
    let pages = read("docs/teaching.md") + &read("docs/systems.md") + &read("docs/files.md") + &read("docs/manual.md");
    let commands = pages.split(['`', '\n']).filter_map(|part| part.strip_prefix("ringlab "));
    let is_whole = |line: &&str| {
        line.contains("--")
            && !line.contains(['>', '|', '[', '#'])
            && !["FILE", "my.toml", " -`"].iter().any(|word| line.contains(word))
    };
    assert!(commands.filter(is_whole).map(stdout).count() > 15);
}
