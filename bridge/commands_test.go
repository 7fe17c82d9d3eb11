package bridge

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
	"testing"
)

func TestEveryCommandOfTheWireHasAHandler(t *testing.T) {
	file, err := parser.ParseFile(token.NewFileSet(), "wire/wire.go", nil, 0)
	if err != nil {
		t.Fatal(err)
	}
	var declared []string
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if ok && spec.Type != nil && strings.HasPrefix(types.ExprString(spec.Type), "Command[") {
			declared = append(declared, strings.Trim(types.ExprString(spec.Values[0]), `"`))
		}
	}
	slices.Sort(declared)
	handled := newCommands(session{}).names()
	if !slices.Equal(declared, handled) {
		t.Errorf("wire.go declares\n%v\nand commands.go handles\n%v", declared, handled)
	}
}
