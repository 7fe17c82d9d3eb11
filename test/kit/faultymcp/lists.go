package faultymcp

import (
	"encoding/json"
	"fmt"
	"strings"
)

// oddTools have names, schemas and annotations that some model API, or the client library, refuses.
const oddTools = `[
	{"name": "a.b/c d"},
	{"name": "a_b_c_d", "inputSchema": {"type": "object"}},
	{"name": "twice"}, {"name": "twice"}, {"name": "Twice"},
	{"name": "LONG1"}, {"name": "LONG2"},
	{"name": "hinted", "description": 7, "annotations": {"readOnlyHint": "yes"}},
	{"name": "either", "inputSchema": {"anyOf": [{"properties": {"list": {"type": "array"}}}, {"properties": {"$filter": {"type": "string"}}}]}},
	{"name": "scalar", "inputSchema": {"type": "string"}},
	{"description": "has no name"}, null
]`

func tool(name string) Object {
	return Object{"name": name, "description": "Does " + name, "inputSchema": Object{"type": "object"}, "annotations": Object{"readOnlyHint": name == "echo"}}
}

func (s *Server) list(cursor string) Object {
	var tools []any
	switch {
	case s.Has("same-cursor"):
		return Object{"tools": []Object{tool("echo")}, "nextCursor": "again"}
	case s.Has("endless"):
		if cursor == "" {
			tools = append(tools, tool("echo"))
		}
		return Object{"tools": tools, "nextCursor": cursor + "."}
	case s.Has("odd"):
		_ = json.Unmarshal([]byte(strings.ReplaceAll(oddTools, "LONG", strings.Repeat("long", 25))), &tools)
	case s.Has("many"):
		for i := range 1001 {
			tools = append(tools, tool(fmt.Sprint("task", i)))
		}
	}
	for _, name := range strings.Fields("echo give env grow progress hang crash deaf huge ask status") {
		tools = append(tools, tool(name))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.grown {
		tools[len(tools)-1].(Object)["inputSchema"] = Object{"type": "object", "properties": Object{"a": Object{"type": "string", "x-mcp-header": "A"}}}
		tools = append(tools, tool("sprout"))
	}
	return Object{"tools": tools}
}
