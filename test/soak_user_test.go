//go:build linux

package test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
)

// The lines of a document: the model edits one, and the user types from a later one on.
const (
	soakEditedLine = 1
	soakTypedLine  = 4
)

func soakFile(i int) string { return fmt.Sprintf("pkg%d/file%d.go", i%10, i) }

// soakText makes every tenth document span several of the server's blocks.
func soakText(i int) string {
	lines := 10
	if i%10 == 0 {
		lines = 300
	}
	return fmt.Sprintf("package p // top\nvar edited = 0\nvar key = %q\nvar open = \n", soakSecret) + numberedLines("v", lines)
}

// pickFile favours a few documents, so that the actors meet in them.
func (s *soak) pickFile(r *rand.Rand) string {
	if r.IntN(3) == 0 {
		return soakFile(r.IntN(4))
	}
	return soakFile(r.IntN(s.documents))
}

// reply waits for the one reply, which is a result, a refusal or a cancellation.
func (s *soak) reply(p *editor.Pending) editor.Reply {
	reply := p.WaitFor(soakReplyLimit)
	s.count("replies")
	switch err := reply.Err; {
	case err == nil, err.Code == editor.Cancelled:
	case err.Code != editor.RequestFailed:
		s.t.Errorf("unexpected error: %v", err)
	case strings.Contains(err.Message, soakGuard):
		s.count("refusals naming the guard")
	default:
		s.count("refusals for other causes")
	}
	return reply
}

// job is a prompt that tells the model what to do, and is unlike any other.
func (s *soak) job(kind, file string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.jobs++
	return fmt.Sprintf("job:%s:%d:%s;", kind, s.jobs, file)
}

func (s *soak) typing(r *rand.Rand) {
	path := s.path(s.pickFile(r))
	b := s.OpenFile(path)
	keys := []string{"a", "b", " ", "é", "語", "😀", "\n", "", "", " " + soakSecret + " "}
	for range 1 + r.IntN(20) {
		lines := strings.Split(b.Text(), "\n")
		n := soakTypedLine + r.IntN(len(lines)-soakTypedLine)
		line := []rune(lines[n])
		from := r.IntN(len(line) + 1)
		span := editor.Span(n, len(utf16.Encode(line[:from])), n, len(utf16.Encode(line[:min(from+r.IntN(3), len(line))])))
		if r.IntN(10) == 0 && n+1 < len(lines) {
			span.End = editor.Position{Line: n + 1}
		}
		b.Edit(span, keys[r.IntN(len(keys))])
		s.count("keystrokes")
	}
	switch r.IntN(10) {
	case 0:
		b.Save()
	case 1:
		b.Close()
		s.OpenFile(path)
		s.count("documents reopened")
	}
}

func (s *soak) completing(r *rand.Rand) {
	request := func() *editor.Pending {
		return s.Go("textDocument/inlineCompletion", obj{"textDocument": obj{"uri": s.uri(s.pickFile(r))},
			"position": editor.Position{Line: soakTypedLine - 1, Character: len("var open = ")}, "context": obj{"triggerKind": 1 + r.IntN(2)}})
	}
	pending := []*editor.Pending{request()}
	switch r.IntN(5) {
	case 0:
		time.Sleep(soakUpTo(r, 5*time.Millisecond))
		pending[0].Cancel()
	case 1:
		pending = append(pending, request())
	}
	for _, p := range pending {
		if strings.Contains(string(s.reply(p).Result), soakSuggestion) {
			s.count("completions shown")
		}
	}
}

func (s *soak) beginSoakEdit(job, file string) *editor.Pending {
	return s.Begin("edit", obj{"instruction": job + soakSecret, "uri": s.uri(file), "wait": true,
		"range": editor.Span(soakEditedLine, 0, soakEditedLine+1, 0)})
}

func (s *soak) editing(r *rand.Rand) {
	file := s.pickFile(r)
	job := s.job("edit", file)
	reply := s.reply(s.beginSoakEdit(job, file))
	if reply.Err != nil {
		return
	}
	proposal := proposalIn(s.t, reply)
	time.Sleep(soakUpTo(r, 20*time.Millisecond))
	if r.IntN(5) == 0 || s.reply(s.Begin("accept", proposal)).Err != nil {
		if s.reply(s.Begin("reject", proposal)).Err == nil {
			s.count("edits rejected")
		}
		return
	}
	// An edit that a later one has already replaced goes uncounted.
	if b := s.Buffer(s.uri(file)); b != nil && strings.Contains(b.Text(), soakEdited(job)) {
		s.count("edits applied")
	}
}

// soakChat is a conversation that any actor may continue, for a few turns.
type soakChat struct {
	id    string
	turns int
}

// chat runs one turn, lets meanwhile interfere, and notes the turn if it finished.
func (s *soak) chat(r *rand.Rand, kind string, meanwhile func(*editor.Pending)) editor.Reply {
	file, slot := s.pickFile(r), &s.chats[r.IntN(len(s.chats))]
	job, arg := s.job(kind, file), obj{"uri": s.uri(file)}
	s.mu.Lock()
	slot.turns++
	if slot.id != "" && slot.turns%5 != 0 {
		arg["conversationId"] = slot.id
	}
	s.mu.Unlock()
	p := s.begin(job+soakSecret, arg)
	meanwhile(p)
	reply := s.reply(p)
	if reply.Err != nil {
		return reply
	}
	result := turnOf(s.t, reply)
	equal(s.t, result.Text, strings.Join(soakAnswer(job), ""))
	s.mu.Lock()
	defer s.mu.Unlock()
	slot.id = result.ConversationID
	if s.finished[slot.id] == nil {
		s.finished[slot.id] = map[string]string{}
	}
	s.finished[slot.id][job] = result.Text
	return reply
}

func (s *soak) chatting(r *rand.Rand) {
	if s.chat(r, "chat", func(*editor.Pending) {}).Err == nil {
		s.count("chats answered")
	}
}

func (s *soak) usingTools(r *rand.Rand) {
	if s.chat(r, soakTools[r.IntN(len(soakTools))], func(*editor.Pending) {}).Err == nil {
		s.count("tool chats answered")
	}
}

// cancelling stops turns that would never end, and races with some that would.
func (s *soak) cancelling(r *rand.Rand) {
	cancel := func(p *editor.Pending) {
		time.Sleep(soakUpTo(r, 60*time.Millisecond))
		p.Cancel()
	}
	var reply editor.Reply
	switch r.IntN(4) {
	case 0:
		file := s.pickFile(r)
		p := s.beginSoakEdit(s.job("hang", file), file)
		cancel(p)
		reply = s.reply(p)
	case 1:
		s.stopInBackground(r)
	default:
		reply = s.chat(r, []string{"hang", "chat", "bash"}[r.IntN(3)], cancel)
	}
	if reply.Err != nil && reply.Err.Code == editor.Cancelled {
		s.count("turns cancelled")
	}
}

func (s *soak) stopInBackground(r *rand.Rand) {
	if reply := s.reply(s.Begin("ask", obj{"prompt": s.job("hang", "") + soakSecret})); reply.Err == nil {
		time.Sleep(soakUpTo(r, 60*time.Millisecond))
		s.reply(s.Begin("stop", obj{"turnId": turnOf(s.t, reply).TurnID}))
		s.count("stop commands")
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stopped = append(s.stopped, turnOf(s.t, reply).ConversationID)
	}
}

func (s *soak) reloading(*rand.Rand) {
	if s.reply(s.Begin("reload", nil)).Err == nil {
		s.count("reloads done")
	}
}

// answerApprovals lets bash run while accepted edits are unsaved.
func (s *soak) answerApprovals() {
	const choice = "Run anyway"
	s.Choose(choice)
	s.Handle("reasonix/question", func(params json.RawMessage) (any, error) {
		var q struct{ Fields []struct{ Options []string } }
		if err := json.Unmarshal(params, &q); err != nil || len(q.Fields) != 1 || !slices.Contains(q.Fields[0].Options, choice) {
			return nil, err
		}
		return obj{"values": obj{"value": choice}}, nil
	})
}

// review rejects, until stop is called, the tool edits that the editor did not take
// at once. Even under allow, their turns wait for the user.
func (s *soak) review() (stop func()) {
	b, done, ended := s.open("reviewing.txt", "text\n"), make(chan struct{}), make(chan struct{})
	go func() {
		defer close(ended)
		for {
			select {
			case <-done:
				return
			case <-time.After(300 * time.Millisecond):
			}
			for _, a := range b.Actions(editor.At(0, 0)) {
				if strings.HasPrefix(a.Title, "Reject") && strings.Contains(a.Title, "(edit_file)") && s.RunAction(a).Err == nil {
					s.count("tool edits that went to review")
				}
			}
		}
	}()
	return func() { close(done); <-ended }
}
