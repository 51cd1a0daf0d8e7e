"""From text to words, stems, counts and vectors; languages, templates and copies."""
