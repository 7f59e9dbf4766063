//! Which files make a configuration, and what happens to those that are broken or missing.
#![allow(clippy::unwrap_used)]

mod support;

use support::*;
use whyplan_engine::Analysis;

fn notices(analysis: &Analysis) -> String {
    report(analysis)["notices"].to_string()
}

#[test]
fn override_and_tofu_files_win_and_backups_do_not_count() {
    let analysis = files(&[
        ("a/a_override.tf", "resource \"a_b\" \"c\" {\n size = 2\n}\nlocals { kept = \"override\" }"),
        ("a/main.tf", "resource \"a_b\" \"c\" {\n size = 1\n name = \"n\"\n}\nlocals { kept = \"main\" }"),
        ("a/main.tf.bak", "locals { kept = \"backup\" }"),
        ("a/tool.tf", "locals { tool = \"terraform\" }"),
        ("a/tool.tofu", "locals { tool = \"tofu\" }"),
    ]);
    assert_eq!(
        value_of(&analysis, "[a_b.c.size, a_b.c.name, local.kept, local.tool]"),
        r#"[ 2, "n", "override", "tofu", ]"#
    );
}

#[test]
fn the_json_syntax_has_templates_types_and_lines() {
    let config = r#"{
      "variable": {"ports": {"type": "set(number)", "default": ["80"]}},
      "locals": {"//": "a comment",
        "name": "web-${tolist(var.ports)[0]}"},
      "resource": {"a_b": {"c": {"count": 2, "name": "${local.name}-${count.index}"}}}
    }"#;
    let analysis = files(&[("main.tf.json", config), ("terraform.tfvars.json", r#"{"ports": [443, 22]}"#)]);
    assert_eq!(value_of(&analysis, "a_b.c[1].name"), "\"web-22-1\"");
    assert_eq!(analysis.evaluate("local.name", "").unwrap().lines[0].place(), "main.tf.json:4");
}

#[test]
fn tfvars_go_in_terraforms_order() {
    let all = [
        (
            "main.tf",
            "variable \"a\" {}\nvariable \"b\" {}\nvariable \"c\" { default = 0 }\nvariable \"d\" {}",
        ),
        ("z.auto.tfvars", "a = 3"),
        ("terraform.tfvars", "a = 1\nb = 1"),
    ];
    assert_eq!(value_of(&files(&all), "[var.a, var.b, var.c, var.d]"), "[ 3, 1, 0, (not evaluated), ]");
    assert!(notices(&files(&all)).contains("No value is loaded for `var.d`"));
}

#[test]
fn modules_are_found_beside_the_root_and_where_terraform_installs_them() {
    let call = |name: &str, source: &str| format!("module \"{name}\" {{\n source = \"{source}\"\n}}\n");
    let root = [
        call("near", "../shared"),
        call("listed", "x/y/z"),
        call("inner", "git::https://h/r//sub?ref=v1"),
        call("lost", "x/y/w"),
    ]
    .concat();
    let output = "output \"at\" { value = path.module }";
    let analysis = files(&[
        ("repo/shared/main.tf", output),
        ("repo/live/main.tf", &root),
        (
            "repo/live/.terraform/modules/modules.json",
            r#"{"Modules": [{"Key": "listed", "Dir": ".terraform/modules/other"}]}"#,
        ),
        ("repo/live/.terraform/modules/other/main.tf", output),
        ("repo/live/.terraform/modules/inner/sub/main.tf", output),
    ]);
    let found = value_of(&analysis, "[module.near.at, module.listed.at, module.inner.at, module.lost.at]");
    assert_eq!(
        found,
        r#"[ "../shared", ".terraform/modules/other", ".terraform/modules/inner/sub", (not evaluated), ]"#
    );
    assert!(notices(&analysis).contains("The files of `module.lost` are not loaded"));
}

#[test]
fn a_broken_file_has_its_line_and_a_caret_and_the_others_count() {
    let analysis =
        files(&[("good.tf", "locals { a = 1 }"), ("bad.tf", "locals {\n  pin = \"h9Lw\" oops # h9Lw\n}")]);
    let fault = &report(&analysis)["faults"][0];
    assert_eq!((&fault["file"], &fault["line"]), (&"bad.tf".into(), &2.into()));
    assert_eq!(fault["text"], "  pin = \"…\" oops\n            ^");
    assert_eq!(value_of(&analysis, "[local.a, local.pin]"), "[ 1, (not evaluated), ]");
}

#[test]
fn a_bom_crlf_and_the_syntax_of_0_11_are_read() {
    let config = "\u{feff}locals {\r\n  a = <<-E\r\n    x\r\n      ${1}\r\n  E\r\n}\r\nresource \"a_b\" \"c\" {\r\n  size = 1,\r\n  tags {\r\n    \"a.b\" = \"c\"\r\n  }\r\n}\r\n";
    let analysis = files(&[("main.tf", config)]);
    assert_eq!(value_of(&analysis, "[local.a, a_b.c.size]"), r#"[ "x\r\n  1\r\n", 1, ]"#);
    assert_eq!(report(&analysis)["faults"], serde_json::json!([]));
}

#[test]
fn of_several_folders_the_one_that_fits_the_plan_is_its_config() {
    let plan = text("recorded/impure/plan.txt");
    let (right, other) = (text("recorded/impure/config/main.tf"), text("recorded/set-rehash/config/main.tf"));
    let analysis = files(&[("r/a/main.tf", &other), ("r/b/c/main.tf", &right), ("plan.txt", &plan)]);
    assert!(everything(&analysis).contains("comes from `uuid()`"));
    assert_eq!(analysis.inputs()[0].usage.code(), "unrelated");
}

#[test]
fn cycles_and_explosions_end_as_unevaluated() {
    let chain = |step: &str, length: usize| {
        (1..length)
            .map(|at| format!("v{at} = {}\n", step.replace('@', &format!("local.v{}", at - 1))))
            .collect::<String>()
    };
    for locals in [
        chain("[@, @]", 200),
        chain("\"${@}${@}\"", 200),
        chain("[for a in range(1000) : [for b in range(1000) : [for c in range(1000) : @]]]", 200),
        chain("try(upper(true ? @ : 1), 1)", 200),
        "v199 = local.v198\nv198 = local.v199\n".into(),
    ] {
        let analysis = files(&[("main.tf", &format!("locals {{\nv0 = \"a\"\n{locals}}}"))]);
        assert!(value_of(&analysis, "local.v199").contains("(not evaluated)"), "{}", &locals[..30]);
    }
    let calls = "module \"a\" { source = \"./\" }\nmodule \"b\" { source = \"./\" }\noutput \"o\" { value = module.a.o }";
    assert!(files(&[("main.tf", calls)]).survey().unwrap().expressions > 0);
}

/// The value of `local.a`, in a file that must parse. It is the same with either kind of line end.
fn local_a(expression: &str) -> String {
    let [unix, windows] = ["\n", "\r\n"].map(|end| {
        let config =
            format!("locals {{\nk = \"k\"\na = {expression}\nb = <<E\nx\nE\n}}\n").replace('\n', end);
        let analysis = files(&[("main.tf", &config)]);
        assert_eq!(report(&analysis)["faults"], serde_json::json!([]), "{config}");
        let line = analysis.evaluate("local.b", "").unwrap().lines[0].place();
        assert_eq!(line, format!("main.tf:{}", 3 + expression.lines().count()));
        value_of(&analysis, "local.a").replace("\\r", "")
    });
    assert_eq!(unix, windows);
    unix
}

#[test]
fn a_line_break_or_a_comment_may_stand_between_any_two_words_inside_brackets() {
    for (words, value) in [
        (
            "{ for k , v in ! false ? [ 1 ] : [ ] : k + 1 => v == 1 ? - v : 2 ... if v > 0 }",
            r#"{ "1" = [ -1, ] }"#,
        ),
        ("[ for v in true ? [ { a = [ 1 ] } ] : [ ] : v . a [ 0 ] ]", "[ 1, ]"),
        ("( ! true || max ( [ 1 , 2 ] ... ) > 1 )", "true"),
        (
            "\"%{ if 1 > 2 }a%{ else }${ 1 + 1 }%{ endif }%{ for v in true ? [ 3 ] : [ ] }${ v }%{ endfor }\"",
            "\"23\"",
        ),
    ] {
        for gap in ["\n", " # é \" (\n", " // }\n\n", " /* {\n */ "] {
            let spread = words.replace(' ', gap).replace(&format!("a{gap}={gap}"), "a = ");
            assert_eq!(local_a(&spread), value, "{spread}");
        }
    }
}

#[test]
fn a_line_break_still_ends_an_argument_and_a_member() {
    let two_members = "{\n x = max(1) > 0 ? 1 : null # c\n\n (local.k) = [2]\n -1 = 3\n}";
    assert_eq!(local_a(two_members), r#"{ "-1" = 3 "k" = [ 2, ] "x" = 1 }"#);
    assert_eq!(local_a("[{\n format = 1\n y = 2\n}]"), r#"[ { "format" = 1 "y" = 2 }, ]"#);
    let named_for = files(&[("main.tf", "locals {\n  for = \"5m\"\n  b = 1\n}")]);
    assert_eq!(value_of(&named_for, "local.for"), "\"5m\"");
    for broken in ["a = true ?\n 1 : 2", "a = [{ b = 1 +\n 2 }]", "a = 1 /* open"] {
        let analysis = files(&[("main.tf", &format!("locals {{\n{broken}\n}}"))]);
        assert_eq!(report(&analysis)["faults"][0]["line"], 2, "{broken}");
    }
}

#[test]
fn a_heredoc_ends_only_at_a_line_that_holds_its_word_alone() {
    assert_eq!(local_a("<<E\nE"), r#""""#);
    assert_eq!(local_a("<<-E\n  E"), r#""""#);
    assert_eq!(local_a("<<E\nE)\n  E # $${x}\nE ${1}\nE"), r#""E)\n  E # ${x}\nE 1\n""#);
    assert_eq!(local_a("upper(<<-E\n  a # b\n  ${true ?\n 1 : 2}\n  E\n)"), r#""A # B\n1\n""#);
}
