package journal

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

const formatVersion = 1

// ErrInUse means that a turn is running, or is being undone, in some window.
var ErrInUse = errors.New("that turn is still running, or is being undone; wait for it, or stop it")

// record is one line of a journal. The first has only Version and Root.
type record struct {
	Version int    `json:"version,omitzero"`
	Root    string `json:"root,omitzero"`
	Step    *Step  `json:"step,omitzero"`
	State   State  `json:"state,omitzero"` // of the steps with Numbers
	Numbers []int  `json:"numbers,omitzero"`
	Ran     bool   `json:"ran,omitzero"`
}

// Turn is one turn's journal. It is for one goroutine at a time. A nil one keeps nothing.
type Turn struct {
	Entry
	Root string
	Ran  bool // a command ran, whose effects are not kept

	store Store
	steps []*Step
	held  *flock.Flock
}

// Begin returns the journal of a turn that starts. Nothing is on disk until its first step.
func (s Store) Begin(conversationID, turnID, root string) *Turn {
	return &Turn{Entry: Entry{ConversationID: conversationID, TurnID: turnID}, Root: root, store: s}
}

// Steps lists, in order, the steps that were neither aborted nor undone.
func (t *Turn) Steps() []*Step {
	return slices.DeleteFunc(slices.Clone(t.steps), func(s *Step) bool { return s.State == Void })
}

// Room is how many more bytes of text the turn can keep.
func (t *Turn) Room() int {
	room := maxTurnBytes
	for _, step := range t.steps {
		room -= step.bytes()
	}
	return room
}

// Add stores a step that is about to be made, and returns once it is on disk.
func (t *Turn) Add(step *Step) error {
	if t == nil {
		return nil
	}
	if step.TooLarge || step.bytes() > min(MaxFileBytes, t.Room()) {
		step.SetTexts("", "")
		step.TooLarge = true
	}
	step.Number = len(t.steps)
	t.steps = append(t.steps, step)
	err := t.create()
	if err == nil {
		err = t.append(true, record{Step: step})
	}
	if err != nil {
		step.State = Void
		return fmt.Errorf("the change was not made, as it could not be stored for undo: %w", err)
	}
	return nil
}

// Mark records what became of steps. If that is lost, an undo works it out from the files.
func (t *Turn) Mark(state State, steps ...*Step) {
	if t == nil || len(steps) == 0 {
		return
	}
	mark := record{State: state}
	for _, step := range steps {
		step.State, mark.Numbers = state, append(mark.Numbers, step.Number)
	}
	_ = t.append(false, mark)
}

// MarkRan records that a command runs in the turn.
func (t *Turn) MarkRan() {
	if !t.Ran && t.held != nil {
		_ = t.append(false, record{Ran: true})
	}
	t.Ran = true
}

// Close lets others undo the turn.
func (t *Turn) Close() {
	if t.held != nil {
		_ = t.held.Close()
	}
}

func (t *Turn) create() error {
	if t.held != nil {
		return nil
	}
	t.store.prune()
	dir := t.store.folder(t.ConversationID)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	t.path = filepath.Join(dir, newName(t.TurnID+turnSuffix))
	locked, err := t.lock()
	if err != nil {
		return err
	}
	if err := t.append(false, record{Version: formatVersion, Root: t.Root}, record{Ran: t.Ran}); err != nil {
		locked.Close()
		return err
	}
	t.held = locked.held
	for _, made := range []string{dir, t.store.Dir} {
		if folder, err := os.Open(made); err == nil {
			_ = folder.Sync() // Windows can't, and need not.
			_ = folder.Close()
		}
	}
	return nil
}

// append starts each record with a line feed, which sets it apart from a torn one.
func (t *Turn) append(sync bool, records ...record) error {
	var lines bytes.Buffer
	for _, r := range records {
		line, err := jsonx.Marshal(r)
		if err != nil {
			return err
		}
		if r.Version == 0 {
			lines.WriteByte('\n')
		}
		lines.Write(line)
	}
	file, err := os.OpenFile(t.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if _, err = file.Write(lines.Bytes()); err == nil && sync {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func (e Entry) lock() (*Turn, error) {
	held := flock.New(e.path+lockSuffix, flock.SetPermissions(0o600))
	locked, err := held.TryLock()
	if err != nil {
		return nil, err
	}
	if !locked {
		return nil, ErrInUse
	}
	return &Turn{Entry: e, held: held}, nil
}

// Open returns a turn that has ended, locked against every window until it is closed.
func (e Entry) Open() (*Turn, error) {
	locked, err := e.lock()
	if err != nil {
		return nil, err
	}
	turn, err := e.Read()
	if err != nil {
		locked.Close()
		return nil, err
	}
	turn.held = locked.held
	return turn, nil
}

// ReadRoot returns the turn's workspace folder, and reads no more than that.
func (e Entry) ReadRoot() string {
	file, err := os.Open(e.path)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := bufio.NewReader(file).ReadBytes('\n')
	var header record
	_ = jsonx.Unmarshal(line, &header)
	return header.Root
}

// Read returns a turn's journal for reading only.
func (e Entry) Read() (*Turn, error) {
	data, err := os.ReadFile(e.path)
	if err != nil {
		return nil, err
	}
	turn, byNumber := &Turn{Entry: e}, map[int]*Step{}
	for line := range bytes.Lines(data) {
		var r record
		switch {
		case jsonx.Unmarshal(line, &r) != nil: // a torn write
		case r.Version > formatVersion:
			return nil, errors.New("that turn's changes were stored by a later reasonix-ls; update this one")
		case r.Version > 0:
			turn.Root = r.Root
		case r.Step != nil && r.Step.valid():
			turn.steps, byNumber[r.Step.Number] = append(turn.steps, r.Step), r.Step
		default:
			turn.Ran = turn.Ran || r.Ran
			for _, number := range r.Numbers {
				if step := byNumber[number]; step != nil {
					step.State = r.State
				}
			}
		}
	}
	return turn, nil
}
