package test

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/reasonix-ls/reasonix-ls/bridge/wire"
	"github.com/reasonix-ls/reasonix-ls/test/kit/editor"
	"github.com/reasonix-ls/reasonix-ls/test/kit/mockmodel"
)

// mixedSession is a user and a model who work on the same files at random. Each
// thing that the user types is a mark of its own, such as «12».
type mixedSession struct {
	*world
	random   *rand.Rand
	names    []string // that a file may have
	marks    []string
	turns    []turn
	count    int
	restored int
}

// TestNoCharacterOfTheUsersIsLost takes its seeds from SEED, if that is set: SEED="5 6 7".
func TestNoCharacterOfTheUsersIsLost(t *testing.T) {
	seeds := map[string]int{}
	for _, text := range strings.Fields(cmp.Or(os.Getenv("SEED"), "1 2 3 12")) {
		seed, err := strconv.Atoi(text)
		must(t, err)
		seeds[text] = seed
	}
	each(t, seeds, func(t *testing.T, w *world, seed int) {
		s := &mixedSession{world: w, random: rand.New(rand.NewPCG(uint64(seed), 0)), names: []string{"a", "b", "c", "d", "e", "sub/f", "sub/g", "sub/h"}}
		for _, name := range s.names[:3] {
			w.write(name, s.lines(4)+"}\n\n"+s.lines(4)+"}\n")
		}
		w.config(writesAllowed)
		if seed%2 == 1 {
			w.config("[permissions]\nbash = 'allow'")
			w.opts.Profile, w.opts.Features = editor.Rich, []string{"files"}
		}
		s.restart()
		acts := []func(){s.turn, s.turn, s.turn, s.turnAndUndo, s.typeMark, s.typeMark, s.save, s.save, s.command, s.undo, s.undo}
		for step := range 80 {
			if step%20 == 19 {
				s.restart()
			}
			pickOne(s, acts)()
			all := strings.Join(slices.Collect(maps.Values(s.view())), "")
			for _, mark := range s.marks {
				if strings.Count(all, mark) != 1 {
					t.Fatalf("after step %d, %s is not there once:\n%q", step, mark, s.view())
				}
			}
		}
		if s.restored == 0 || len(s.marks) == 0 {
			t.Errorf("only %d files were restored, and %d marks typed", s.restored, len(s.marks))
		}
	})
}

func pickOne[T any](s *mixedSession, from []T) T { return from[s.random.IntN(len(from))] }

func (s *mixedSession) lines(n int) (text string) {
	for range n {
		s.count++
		text += fmt.Sprintf("line %d;\n", s.count)
	}
	return text
}

// view is each file as the user sees it.
func (s *mixedSession) view() map[string]string {
	files := map[string]string{}
	for _, name := range s.names {
		if b := s.Buffer(s.uri(name)); b != nil {
			files[name] = b.Text()
		} else if s.onDisk(name) {
			files[name] = s.read(name)
		}
	}
	return files
}

func (s *mixedSession) anyFile() string {
	names := slices.Sorted(maps.Keys(s.view()))
	if len(names) == 0 {
		s.write("a", s.lines(3))
		return "a"
	}
	return pickOne(s, names)
}

// restart kills the server. The editor keeps its unsaved text.
func (s *mixedSession) restart() {
	var before map[string]string
	if s.Editor != nil {
		before = s.view()
		s.Kill()
		s.WaitExit()
	}
	s.start().picksFirstChoice()
	s.Choose("Run anyway")
	for name, text := range before {
		if !s.onDisk(name) {
			s.Open(s.uri(name), text)
		} else if text != s.read(name) {
			s.OpenFile(s.path(name)).SetText(text)
		}
	}
}

func (s *mixedSession) typeMark() {
	b := s.OpenFile(s.path(s.anyFile()))
	mark := fmt.Sprintf("«%d»", len(s.marks))
	s.marks = append(s.marks, mark)
	line := s.random.IntN(strings.Count(b.Text(), "\n") + 1)
	b.Edit(editor.At(line, 0), mark+pickOne(s, []string{"", "\n", "\n"}))
}

func (s *mixedSession) save() {
	for _, name := range s.names {
		if b := s.Buffer(s.uri(name)); b != nil && s.random.IntN(3) > 0 {
			b.Save()
		}
	}
}

func (s *mixedSession) command() {
	s.carriesOut(chatBash(fmt.Sprintf("printf '%s' >> %s", s.lines(1), s.anyFile())))
}

// change returns a write that takes away nothing which the user has typed so far.
func (s *mixedSession) change(name, text string) mockmodel.ToolCall {
	own := slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool { return !strings.HasPrefix(line, "line") || strings.Contains(line, "«") })
	other := pickOne(s, s.names)
	for tries := 0; tries < 3 && s.view()[other] != ""; tries++ { // A name that is taken gets only a refusal.
		other = pickOne(s, s.names)
	}
	switch choice := s.random.IntN(10); {
	case choice < 2 && s.view()[other] == "":
		return chatWrite(other, s.lines(3))
	case choice < 3 && !strings.Contains(text, "«"):
		return chatDelete(name)
	case choice < 4 || len(own) == 0:
		return chatMove(name, other)
	}
	line := pickOne(s, own)
	return chatEdit(name, line, pickOne(s, []string{"", s.lines(1), line + s.lines(2)}))
}

func (s *mixedSession) turn() { s.runTurn(true) }

func (s *mixedSession) runTurn(typing bool) {
	var reads, writes []mockmodel.ToolCall
	for range 1 + s.random.IntN(4) {
		name := s.anyFile()
		call := s.change(name, s.view()[name])
		if call.Name == "delete_file" && len(writes) > 0 { // Another file may have taken the name.
			continue
		}
		reads, writes = append(reads, chatRead(name)), append(writes, call)
	}
	s.inOneMessage(reads...)
	s.inOneMessage(writes...)
	pending := s.begin("go on")
	for {
		var set []wire.Proposal
		s.Until("a review or the turn's end", func() bool {
			set = s.pendingProposals()
			return pending.Done() || len(set) > 0
		})
		if len(set) == 0 {
			break
		}
		if typing && s.random.IntN(2) == 0 {
			s.typeMark()
		}
		s.decide(pickOne(s, set))
	}
	s.turns = append(s.turns, turnOf(s.t, pending.Wait()))
}

// decide may be refused, where the user's typing is in the way.
func (s *mixedSession) decide(p wire.Proposal) {
	arg := obj{"proposalId": p.ProposalID}
	if len(p.Hunks) > 1 && s.random.IntN(2) == 0 {
		arg["hunkIds"] = []string{pickOne(s, p.Hunks).HunkID}
	}
	verb := pickOne(s, []string{"accept", "accept", "accept", "reject"})
	if p.Change == wire.ChangeDeleted && strings.Contains(*p.Original, "«") {
		verb = "reject"
	}
	s.Run(verb, arg)
}

// turnAndUndo holds that an undo straight after its turn keeps nothing.
func (s *mixedSession) turnAndUndo() {
	s.save()
	s.anyFile()
	before := s.view()
	s.runTurn(false)
	if undone := s.undoTurn(s.turns[len(s.turns)-1]); len(undone.Kept) > 0 {
		s.t.Fatal(undone.Message)
	}
	equal(s.t, s.view(), before)
}

func (s *mixedSession) undo() {
	if len(s.turns) > 0 {
		s.undoTurn(pickOne(s, s.turns[max(0, len(s.turns)-4):]))
	}
}

func (s *mixedSession) undoTurn(which turn) (undone wire.UndoResult) {
	reply := s.Run("undo", obj{"conversationId": which.ConversationID, "turnId": which.TurnID})
	if reply.Err != nil {
		reply.Refused("nothing to undo")
		return undone
	}
	reply.Into(&undone)
	s.restored += len(undone.Restored)
	return undone
}
