package history

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/reasonix-ls/reasonix-ls/internal/bom"
	"github.com/reasonix-ls/reasonix-ls/internal/jsonx"
)

// position is how far a file has been read. The zero value stands before the header.
type position struct {
	offset  int64
	midLine bool // the last line read had no line feed
}

// scanner reads a file's lines, of any length, from a position.
type scanner struct {
	in *bufio.Reader
	position
	found []Turn // read in search of a damaged header's replacement, and not yet returned
}

// line returns the next line, which is empty at the end of the file.
func (s *scanner) line() ([]byte, error) {
	line, err := s.in.ReadBytes('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(line) > 0 {
		s.offset += int64(len(line))
		s.midLine = err != nil
	}
	return line, nil
}

// header reads the first line. It returns the zero header, and goes back to the zero position,
// if the file's first write was torn before the header's end.
func (s *scanner) header() (header, error) {
	line, err := s.line()
	if err != nil {
		return header{}, err
	}
	var h header
	line = bom.Trim(line)
	err = jsonx.Unmarshal(line, &h)
	switch {
	case len(line) == 0 || err != nil && s.midLine:
		s.position = position{}
		return header{}, nil
	case err != nil || h.Format != formatName || h.Version < 1:
		return s.rebuildHeader(line)
	}
	return h, nil
}

// checkHeader reads the first line and refuses a format that this release doesn't know.
func (s *scanner) checkHeader() error {
	h, err := s.header()
	if h.Version > formatVersion {
		return fmt.Errorf("it is in history format %d and this release reads format %d: update reasonix-ls", h.Version, formatVersion)
	}
	return err
}

// turns reads to the end of the file. It passes over torn writes: lines that aren't JSON objects.
func (s *scanner) turns() ([]Turn, error) {
	turns := s.found
	for {
		line, err := s.line()
		if len(line) == 0 {
			return turns, err
		}
		if turn, ok := decodeTurn(line); ok {
			turns = append(turns, turn)
		}
	}
}
