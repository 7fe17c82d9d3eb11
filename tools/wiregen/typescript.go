package main

import (
	"fmt"
	"strings"
)

var ts = spelling{integer: "number", unknown: "unknown", null: "null", list: "%s[]", table: "Record<string, %s>", named: "%s"}

func typeScript(s *schema) string {
	var out, commands, messages strings.Builder
	out.WriteString("// " + banner + "\n")
	for _, t := range s.types {
		fmt.Fprintf(&out, "\n/** %s */\nexport %s\n", t.doc, tsDeclaration(t))
	}
	for _, m := range s.messages {
		var parts []string
		for _, t := range m.types {
			parts = append(parts, ts.orNull(t))
		}
		if m.isCommand {
			fmt.Fprintf(&commands, "  %s: [%s];\n", strings.TrimPrefix(m.name, "reasonix-ls."), strings.Join(parts, ", "))
		} else {
			fmt.Fprintf(&messages, "  %q: [%s];\n", m.name, strings.Join(parts, ", "))
		}
	}
	fmt.Fprintf(&out, "\n/** Each command, without its prefix, with its argument and result. */\nexport interface Commands {\n%s}\n", &commands)
	fmt.Fprintf(&out, "\n/** Each message with its params and, for a request, its result. */\nexport interface Messages {\n%s}\n", &messages)
	return out.String()
}

func tsDeclaration(t *namedType) string {
	switch {
	case t.values != nil:
		return fmt.Sprintf("type %s = %s;", t.name, strings.Join(t.values, " | "))
	case !t.isStruct:
		return fmt.Sprintf("type %s = %s;", t.name, ts.of(t.alias))
	case t.members == nil && t.embeds == nil:
		return fmt.Sprintf("type %s = Record<string, never>;", t.name)
	}
	text := "interface " + t.name
	if t.embeds != nil {
		text += " extends " + strings.Join(t.embeds, ", ")
	}
	text += " {\n"
	for _, m := range t.members {
		if m.doc != "" {
			text += "  /** " + m.doc + " */\n"
		}
		text += "  " + m.key() + ": " + ts.of(m.oneOf...) + ";\n"
	}
	return text + "}"
}
