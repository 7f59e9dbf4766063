# Lists the sensitive attributes in the output of `terraform providers schema -json`. See docs/privacy.md.

def sensitive:
  def inside($name): .nesting_mode as $mode | (.block // .) | sensitive
    | $name + (if $mode == "map" then ".*." else "." end) + .;
  (.attributes // {} | to_entries[] | .key as $name | .value
    | if .sensitive then $name else .nested_type // empty | inside($name) end),
  (.block_types // {} | to_entries[] | .key as $name | .value | inside($name));

def types($prefix): . // {} | to_entries[] | [$prefix + .key, (.value.block | sensitive)] | select(length > 1);

.provider_schemas
| ["providers", (keys[] | split("/") | last)],
  (.[] | (.resource_schemas | types("")), (.data_source_schemas | types("data.")))
| join(" ")
