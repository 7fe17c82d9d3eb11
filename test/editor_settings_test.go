package test

import (
	"encoding/json"
	"testing"
)

func TestSettingsGetThroughAfterAnUnansweredRequest(t *testing.T) {
	const method = "workspace/configuration"
	settings := obj{"privacy": obj{"exclude": []string{"private.txt"}}}
	each(t, map[string]func(*world){
		"they are pushed":     func(w *world) { w.Configure(settings) },
		"a change is noticed": func(w *world) { w.Notify("workspace/didChangeConfiguration", obj{"settings": nil}) },
		"nothing more comes":  func(*world) {},
	}, func(t *testing.T, w *world, then func(*world)) {
		w.opts.Settings = settings
		w.spawn()
		dropped := make(chan struct{})
		w.Handle(method, func(json.RawMessage) (any, error) {
			w.Handle(method, nil)
			close(dropped)
			<-t.Context().Done()
			return []any{nil}, nil
		})
		w.Initialize()
		w.Initialized()
		w.WaitFor(method)
		<-dropped

		waiting := w.begin("hi", about(w.open("private.txt", "text\n")))
		then(w)
		waiting.Wait().Refused("private.txt", "exclude")
		w.modelCalls(0)
		w.ask("hi", about(w.open("public.txt", "text\n")))
	})
}
