package puppet

import "testing"

func TestFramesThatReasonixsSDKRefusesAreViolations(t *testing.T) {
	const intercept = `"id":1,"method":"extension/intercept","params":{"timeoutMillis":1,"payload":{"any":1},`
	const open = `"id":1,"method":"extension/provider/stream/open","params":{"streamId":"s","providerRef":"r","seqBase":1,`
	for members, good := range map[string]bool{
		intercept + `"event":"input.receive","seq":1}`:                              true,
		intercept + `"event":"input.receive","seq":0}`:                              false,
		intercept + `"event":"input.receive","seq":1,"extra":1}`:                    false,
		intercept + `"event":"UINotify","seq":1}`:                                   false,
		open + `"request":{"messages":[],"tools":[],"maxTokens":0}}`:                true,
		open + `"request":{"messages":[],"tools":null,"maxTokens":0}}`:              false,
		open + `"request":{"messages":[{"x":1}],"tools":[],"maxTokens":0}}`:         false,
		open + `"request":{"messages":[],"tools":[],"maxTokens":0},"generation":1}`: false,
		`"id":1,"method":"extension/provider/catalog"`:                              true,
		`"id":"1","method":"extension/provider/catalog"`:                            false,
		`"id":1,"method":"extension/provider/catalog","params":null`:                false,
		`"method":"extension/provider/catalog"`:                                     false,
		`"method":"extension/initialized"`:                                          false,
		`"id":1`:                                                                    false,
	} {
		p := &Process{puppet: &Puppet{}, phase: phaseReady, seqs: map[uint64]bool{}}
		frame, err := parseEnvelope([]byte(`{"jsonrpc":"2.0",` + members + "}\n"))
		if err == nil {
			err = p.checkMessage(frame)
		}
		if (err == nil) != good {
			t.Errorf("%s: got %v", members, err)
		}
	}
}
