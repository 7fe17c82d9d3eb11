package proc

import (
	"errors"
	"os"
	"path/filepath"
)

// WriteTemp writes a private file for a child to read, named as by [os.CreateTemp].
// It lasts until remove is called. On Unix it also goes if this process is killed.
func WriteTemp(pattern string, data []byte) (path string, remove func(), err error) {
	dir, err := filepath.Abs(os.TempDir()) // The child and the watchdog run in other folders.
	if err != nil {
		return "", nil, err
	}
	file, err := os.CreateTemp(dir, pattern)
	if err != nil {
		return "", nil, err
	}
	watchFile(file.Name()) // before it holds anything
	remove = func() {
		_ = os.Remove(file.Name())
		forgetFile(file.Name())
	}
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		remove()
		return "", nil, err
	}
	return file.Name(), remove, nil
}
