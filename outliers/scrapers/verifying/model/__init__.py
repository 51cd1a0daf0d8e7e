"""How likely one value is to be foreign to a field, judged by the field's good values."""
