package test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// findsInterpreter puts python3 or node first on the world's PATH, and returns its path.
// A version manager's shim needs the real home folder, so this is the interpreter itself.
func (w *world) findsInterpreter(name string) string {
	w.t.Helper()
	args := map[string][]string{"python3": {"-c", "import sys; print(sys.executable)"}, "node": {"-p", "process.execPath"}}
	out, err := exec.Command(tool(w.t, name), args[name]...).Output()
	must(w.t, err)
	path := strings.TrimSpace(string(out))
	w.setenv("PATH", filepath.Dir(path)+string(filepath.ListSeparator)+os.Getenv("PATH"))
	return path
}

// TestEverySDKConforms takes the same plugin, written with each SDK, through the same steps.
func TestEverySDKConforms(t *testing.T) {
	source := filepath.Join(repo, "test", "testdata", "conformance")
	each(t, map[string]func(*world) obj{
		"go": func(*world) obj { return obj{"command": program("conformance")} },
		"js": func(w *world) obj {
			return obj{"command": w.findsInterpreter("node"), "args": []string{filepath.Join(source, "conformance.mjs")}}
		},
		"python": func(w *world) obj {
			w.setenv("PYTHONPATH", filepath.Join(repo, "extension", "sdk", "python"))
			return obj{"command": w.findsInterpreter("python3"), "args": []string{"-B", filepath.Join(source, "conformance.py")}}
		},
	}, func(t *testing.T, w *world, launch func(*world) obj) {
		runtime := launch(w)
		runtime["required"], runtime["timeoutMillis"] = true, 60_000
		runtime["intercepts"], runtime["replaces"] = []string{"input.receive", "provider.response"}, []string{"system_prompt"}
		runtime["capabilities"] = []string{"interceptors", "strategies", "providers", "ui", "tools"}
		runtime["tools"] = []obj{{"name": "shout", "description": "Shouts.", "inputSchema": obj{"type": "object"}, "readOnly": true}}
		manifest, err := json.Marshal(obj{"apiVersion": "reasonix.io/plugin/v2", "name": "sdk", "runtime": runtime, "requires": []obj{
			{"namespace": "reasonix-ls", "kind": "host", "id": "model", "optional": true},
			{"namespace": "reasonix-ls", "kind": "host", "id": "documents", "optional": true},
		}})
		must(t, err)
		w.use(filepath.Dir(w.write(filepath.Join(w.dir, "sdk", "reasonix-plugin.json"), string(manifest))))
		w.config("[permissions]\nallow = ['ext__sdk__shout']")
		w.startRich().WaitPlugin("sdk", "running")
		for _, step := range []func(*testing.T, *world){
			sdkRules, sdkTakesLargePayloads, sdkIsCancelled, sdkRoutesBySource, sdkServesAModel,
			sdkServesAToolAndMentions, sdkReachesTheUser, sdkWorksOnDocuments,
		} {
			step(t, w)
		}
		equal(t, w.Quit(), 0)
		w.WaitLog("cleaned up")
		lacks(t, w.Log(), "not a JSON-RPC", "Fatal Python error")
	})
}

func sdkRules(t *testing.T, w *world) {
	w.try("block").Refused("sdk", "not today")
	w.try("fail").Refused("sdk", "the handler broke")
	w.modelCalls(0)
	w.ask("thw line\u2028goes on")
	has(t, w.sent(), "Owned prompt", "the line\u2028goes on")
}

// The prompt takes two pages, and the first ends inside a character.
func sdkTakesLargePayloads(t *testing.T, w *world) {
	prompt, answer := strings.Repeat("€", 90_000), strings.Repeat("🙂", 20_000)
	w.says(answer)
	w.ask("thw " + prompt)
	has(t, w.sent(), "the "+prompt)
	w.WaitLog(fmt.Sprint("heard ", len(answer), " bytes"))
}

func sdkIsCancelled(_ *testing.T, w *world) {
	pending := w.begin("hang")
	w.WaitLog("the intercept waits")
	w.act("sdk", "spell", obj{"uri": w.uri(".env")}).OK() // Another request gets past the one that waits.
	pending.Cancel()
	w.WaitLog("the intercept was cancelled")
	pending.Wait()
}

func sdkRoutesBySource(t *testing.T, w *world) {
	w.write("payments/a.txt", "card\n")
	equal(t, w.ask("see @payments/a.txt").Model, "mock/small")
	w.WaitLog("ended: chat mock/small done")
}

func sdkServesAModel(t *testing.T, w *world) {
	own := obj{"model": "plugin/sdk/own/echo"}
	got := w.ask("hi", own)
	equal(t, []any{got.Text, got.Usage.PromptTokens}, []any{"echo: " + strings.Repeat("é🙂", 1000), 12})
	w.try("quota", own).Refused("the quota is used up")
	pending := w.begin("stall", own)
	w.WaitLog("the stream waits")
	pending.Cancel()
	w.WaitLog("the stream was cancelled")
	w.WaitLog("ended: chat plugin/sdk/own/echo stopped")
	pending.Wait()
}

func sdkServesAToolAndMentions(t *testing.T, w *world) {
	has(t, w.carriesOut(chatCall("ext__sdk__shout", obj{"text": "quiet"})), "QUIET")
	has(t, w.carriesOut(chatCall("ext__sdk__shout", obj{"text": ""})), "nothing to shout")

	var list struct{ Items []struct{ InsertText string } }
	w.Call("reasonix/suggest", obj{"text": "@ticket:4"}).Into(&list)
	has(t, fmt.Sprint(list), "@ticket:42")
	w.ask("see @ticket:42")
	has(t, w.sent(), "Ticket 42")
}

// sdkAction runs an action of the plugin, and returns its message.
func sdkAction(w *world, id string, args obj) string {
	w.t.Helper()
	var result struct{ Message string }
	w.act("sdk", id, args).Into(&result)
	return result.Message
}

func sdkReachesTheUser(t *testing.T, w *world) {
	w.WaitFor("reasonix/surface", "Started", filepath.Base(w.root))
	w.WaitFor("reasonix/surface", "town")
	w.Run("submit", obj{"plugin": "sdk", "surfaceId": "where", "values": obj{"town": "Oslo"}}).OK()
	w.WaitPopup("Town: Oslo")

	w.Handle("reasonix/question", func(params json.RawMessage) (any, error) {
		var question askedStep
		err := json.Unmarshal(params, &question)
		answers := obj{"confirm": false, "input": "Ada", "select": "south", "multiselect": []string{"mon", "tue"}}
		return obj{"values": obj{"value": answers[question.Fields[0].Kind]}}, err
	})
	equal(t, sdkAction(w, "ask", nil), "no Ada south mon tue")
	w.richAnswers(obj{"cancelled": true})
	equal(t, sdkAction(w, "ask", nil), "dismissed")
}

func sdkWorksOnDocuments(t *testing.T, w *world) {
	b := w.open("a.txt", "first\r\n")
	b.Append("é🙂 thw end\r\n")
	w.says("the")
	equal(t, sdkAction(w, "spell", obj{"uri": b.URI}), "mock/big")
	has(t, w.sent(), "é🙂 thw end", "Spell it")
	lacks(t, w.sent(), "first")
	w.WaitLog("ended: plugin mock/big done")
	w.showsDiagnostics(b.URI, "1:4-7 typo")
	b.PickAt(b.Find("thw"), "Respell")
	b.WaitText("é🙂 the end\r\n")

	b.Append("thw rest\r\n")
	w.says("The")
	sdkAction(w, "spell", obj{"uri": b.URI, "propose": "yes"})
	w.Run("accept", obj{"proposalId": w.waitProposals(1)[0].ProposalID}).OK()
	b.WaitText("The rest\r\n")

	w.write(".env", "thw secret\n")
	has(t, sdkAction(w, "spell", obj{"uri": w.uri(".env")}), "reason refused")
}
