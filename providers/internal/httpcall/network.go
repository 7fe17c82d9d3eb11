package httpcall

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

func (c *Call) silent() error {
	return providers.WithCause(providers.CauseInterrupted, fmt.Errorf("%s sent nothing for %s", c.Provider, c.Idle))
}

// unreachable explains a failure to get any response. It leaves out the URL,
// whose query may hold a key.
func (c *Call) unreachable(err error) error {
	if inner, ok := errors.AsType[*url.Error](err); ok {
		err = inner.Err
	}
	explain := func(cause providers.Cause, why string) error {
		return providers.WithCause(cause, fmt.Errorf("cannot reach %s: %s", c.Provider, c.clean(why)))
	}
	const checkAddress = " (check base_url, and that the server is running)"
	op, onSocket := errors.AsType[*net.OpError](err)
	name, unnamed := errors.AsType[*net.DNSError](err)
	certificate, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case untrusted:
		return explain(providers.CauseNoServer, "its certificate is not trusted: "+certificate.Err.Error()+
			" (if the server has its own CA certificate, name that file in this provider's ca_file)")
	case onSocket && op.Op == "proxyconnect":
		return explain(providers.CauseNoServer, "the proxy does not answer (check HTTPS_PROXY and HTTP_PROXY, or set no_proxy for this provider)")
	case unnamed:
		return explain(providers.CauseNoServer, "no address was found for "+name.Name+" (check base_url, and your network)")
	case onSocket && op.Op == "dial" && op.Addr != nil:
		return explain(providers.CauseNoServer, "nothing answers at "+op.Addr.String()+checkAddress)
	case onSocket && op.Op == "dial":
		return explain(providers.CauseNoServer, "nothing answers at its address"+checkAddress)
	case errors.Is(err, http.ErrSchemeMismatch):
		return explain(providers.CauseWrongAddress, "it does not speak HTTPS (check base_url)")
	case onSocket || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return Transient(explain(providers.CauseInterrupted, "it closed the connection without an answer"))
	}
	return explain(providers.CauseNoServer, err.Error())
}
