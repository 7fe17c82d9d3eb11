package complete

// Record notes how a model call for another kind of suggestion ended, so that it
// shares the status and the pauses of completion.
func (e *Engine) Record(err error) {
	if err == nil {
		e.succeeded()
	} else {
		e.failed(err, false)
	}
}
