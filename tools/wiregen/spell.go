package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"
)

// spelling is how a language writes types. Each format takes one type or name.
type spelling struct {
	integer, unknown, null string
	list, table, named     string
}

func (l spelling) of(alternatives ...ast.Expr) string {
	names := make([]string, len(alternatives))
	for i, t := range alternatives {
		names[i] = l.one(t)
	}
	return strings.Join(names, " | ")
}

// orNull spells a message's params or result, where a nil pointer is sent as null.
func (l spelling) orNull(t ast.Expr) string {
	if _, pointer := t.(*ast.StarExpr); pointer {
		return l.one(t) + " | " + l.null
	}
	return l.one(t)
}

func (l spelling) one(t ast.Expr) string {
	switch t := t.(type) {
	case *ast.StarExpr:
		return l.one(t.X)
	case *ast.ArrayType:
		return fmt.Sprintf(l.list, l.one(t.Elt))
	case *ast.MapType:
		return fmt.Sprintf(l.table, l.one(t.Value))
	}
	switch name := types.ExprString(t); name {
	case "string", "uri.URI", "time.Time":
		return "string"
	case "bool":
		return "boolean"
	case "int", "int32", "int64", "uint32", "uint64":
		return l.integer
	case "float64":
		return "number"
	case "any":
		return l.unknown
	case "Null":
		return l.null
	default:
		return fmt.Sprintf(l.named, name)
	}
}

func (m member) key() string {
	if m.optional {
		return m.name + "?"
	}
	return m.name
}
