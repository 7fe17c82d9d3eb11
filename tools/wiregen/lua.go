package main

import (
	"fmt"
	"strings"
)

var luaCATS = spelling{integer: "integer", unknown: "any", null: "nil", list: "%s[]", table: "table<string, %s>", named: "reasonix.wire.%s"}

func lua(s *schema) string {
	var out strings.Builder
	out.WriteString("---@meta\n-- " + banner + "\n")
	for _, t := range s.types {
		name := fmt.Sprintf(luaCATS.named, t.name)
		fmt.Fprintf(&out, "\n--- %s\n", t.doc)
		switch {
		case t.values != nil:
			fmt.Fprintf(&out, "---@alias %s %s\n", name, strings.Join(t.values, " | "))
		case !t.isStruct:
			fmt.Fprintf(&out, "---@alias %s %s\n", name, luaCATS.of(t.alias))
		default:
			out.WriteString(luaClass(name, t))
		}
	}
	return out.String()
}

func luaClass(name string, t *namedType) string {
	text, separator := "---@class "+name, ": "
	for _, parent := range t.embeds {
		text, separator = text+separator+fmt.Sprintf(luaCATS.named, parent), ", "
	}
	text += "\n"
	for _, m := range t.members {
		text += "---@field " + m.key() + " " + luaCATS.of(m.oneOf...)
		if m.doc != "" {
			text += " # " + m.doc
		}
		text += "\n"
	}
	return text
}
