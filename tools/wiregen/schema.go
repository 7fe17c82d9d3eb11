package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
)

// schema is what package wire declares, in order of file and line.
type schema struct {
	types    []*namedType
	messages []message
}

// namedType is a struct, a string with constants, or another name for a type.
type namedType struct {
	name, doc string
	isStruct  bool
	embeds    []string
	members   []member
	values    []string // of a string's constants, quoted
	alias     ast.Expr
}

type member struct {
	name, doc string
	optional  bool
	oneOf     []ast.Expr // its type, or the types that its oneof tag lists
}

// message is a command, a notification or a request.
type message struct {
	name      string
	isCommand bool
	types     []ast.Expr // its params, and any result
}

func readSchema(dir string) (*schema, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	s := &schema{}
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, decl := range file.Decls {
			if general, ok := decl.(*ast.GenDecl); ok {
				s.addAll(general)
			}
		}
	}
	return s, nil
}

func (s *schema) addAll(decl *ast.GenDecl) {
	for _, spec := range decl.Specs {
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			if spec.Name.IsExported() && spec.TypeParams == nil && !spec.Assign.IsValid() {
				s.addType(spec, oneLine(decl.Doc))
			}
		case *ast.ValueSpec:
			if decl.Tok == token.CONST && spec.Type != nil {
				s.addConstant(spec.Type, types.ExprString(spec.Values[0]))
			}
		}
	}
}

func (s *schema) addType(spec *ast.TypeSpec, doc string) {
	t := &namedType{name: spec.Name.Name, doc: doc}
	s.types = append(s.types, t)
	structure, ok := spec.Type.(*ast.StructType)
	if !ok {
		t.alias = spec.Type
		return
	}
	t.isStruct = true
	for _, field := range structure.Fields.List {
		if field.Tag == nil {
			t.embeds = append(t.embeds, types.ExprString(field.Type))
		} else {
			t.members = append(t.members, memberOf(field))
		}
	}
}

func memberOf(field *ast.Field) member {
	tag := reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
	name, options, _ := strings.Cut(tag.Get("json"), ",")
	m := member{name: name, doc: oneLine(field.Doc) + oneLine(field.Comment), optional: strings.Contains(options, "omit")}
	for name := range strings.FieldsSeq(tag.Get("oneof")) {
		m.oneOf = append(m.oneOf, ast.NewIdent(name))
	}
	if m.oneOf == nil {
		m.oneOf = []ast.Expr{field.Type}
	}
	return m
}

func (s *schema) addConstant(of ast.Expr, quoted string) {
	name, _ := strconv.Unquote(quoted)
	switch of := of.(type) {
	case *ast.IndexExpr:
		s.messages = append(s.messages, message{name: name, types: []ast.Expr{of.Index}})
	case *ast.IndexListExpr:
		s.messages = append(s.messages, message{name, types.ExprString(of.X) == "Command", of.Indices})
	default:
		t := s.find(types.ExprString(of))
		t.values = append(t.values, quoted)
	}
}

func (s *schema) find(name string) *namedType {
	for _, t := range s.types {
		if t.name == name {
			return t
		}
	}
	return nil
}

func oneLine(comment *ast.CommentGroup) string {
	return strings.Join(strings.Fields(comment.Text()), " ")
}
