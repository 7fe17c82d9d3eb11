package config

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"github.com/natefinch/atomic"

	"github.com/reasonix-ls/reasonix-ls/internal/filelock"
)

const lockWait = 5 * time.Second

// updateDataFile changes NAME.json in the data folder, under a lock that other
// windows respect. Readers take none: the file is replaced in one step.
func updateDataFile[T any](paths Paths, name string, parse func(*reading) (T, error), change func(*T)) error {
	unlock, err := lockDataFile(paths, name)
	if err != nil {
		return err
	}
	defer unlock()

	path := within(paths.DataDir, name+".json")
	content, err := parse(read(path, nil))
	if err != nil {
		return err
	}
	change(&content)
	data, err := json.MarshalIndent(content, "", "  ")
	if err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(append(data, '\n')))
}

// lockDataFile takes NAME.lock in the data folder.
func lockDataFile(paths Paths, name string) (unlock func(), err error) {
	return filelock.Acquire(context.Background(), within(paths.DataDir, "."), name+".lock", lockWait)
}
