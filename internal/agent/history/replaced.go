package history

import "strconv"

// Unreplaced returns the turns that no retry has replaced. A turn that was stored
// without an id is given one, from its place in the file.
func Unreplaced(stored []Turn) (turns []Turn) {
	for i, t := range stored {
		if t.ID == "" {
			t.ID = "stored-" + strconv.Itoa(i+1)
		}
		if t.Keeps != nil {
			turns = turns[:max(0, min(*t.Keeps, len(turns)))]
		}
		turns = append(turns, t)
	}
	return turns
}
