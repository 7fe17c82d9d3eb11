package history

import "os"

// failedSuffix names an empty file beside a conversation's. A turn that fails is
// often not stored, so nothing else would tell the next process of it.
const failedSuffix = ".failed"

// Failed reports what [Log.SetFailed] was last told, in any process. The caller holds the Lock.
func (l *Log) Failed() bool {
	if l.isNew {
		return l.failed
	}
	_, err := os.Stat(l.path + failedSuffix)
	return err == nil
}

// SetFailed notes whether the latest request failed in a way that the conversation's
// messages may have caused. The caller holds the Lock.
func (l *Log) SetFailed(failed bool) {
	l.failed = failed
	switch { // A note that is lost costs only one more failed prompt.
	case l.isNew:
	case failed:
		_ = os.WriteFile(l.path+failedSuffix, nil, 0o600)
	default:
		_ = os.Remove(l.path + failedSuffix)
	}
}
