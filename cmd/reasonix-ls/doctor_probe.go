package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/reasonix-ls/reasonix-ls/providers"
)

const (
	probeLimit   = 10 * time.Second
	maxModelList = 8 << 20
)

// probe asks a server for its models, which costs nothing, and says what it
// found. Not every server has that list, or answers only to the names on it.
func probe(ctx context.Context, spec providers.Spec, key providers.Key) (found string, err error) {
	if spec.BaseURL == "" && spec.Host() != "" || spec.BaseURL != "" && (providers.Spec{BaseURL: spec.BaseURL}).Host() != spec.Host() {
		return "not contacted; request_url does not say where its models are listed", nil
	}
	response, err := getModels(ctx, spec, key)
	if err != nil {
		if failure, ok := errors.AsType[*url.Error](err); ok {
			err = failure.Err // The address may hold a password.
		}
		return "", fmt.Errorf("can't reach the server: %w", err)
	}
	defer response.Body.Close()
	switch status := response.StatusCode; {
	case status == http.StatusUnauthorized && key.Value == "":
		return "", errors.New("the server wants a key (HTTP 401); set api_key_env or api_key_command")
	case status == http.StatusUnauthorized:
		return "", fmt.Errorf("the server refused the key from %s (HTTP 401)", key.Source)
	case status >= http.StatusInternalServerError:
		return "", fmt.Errorf("the server answered HTTP %d", status)
	}
	var list struct{ Data []struct{ ID string } }
	if json.NewDecoder(io.LimitReader(response.Body, maxModelList)).Decode(&list) != nil || len(list.Data) == 0 {
		return fmt.Sprintf("answers, but lists no model (HTTP %d)", response.StatusCode), nil
	}
	unlisted := slices.DeleteFunc(slices.Clone(spec.Models), func(model string) bool {
		return slices.Contains(list.Data, struct{ ID string }{model})
	})
	if len(unlisted) > 0 {
		return "answers, but does not list " + strings.Join(unlisted, ", "), nil
	}
	return "answers, and lists every model", nil
}

func getModels(ctx context.Context, spec providers.Spec, key providers.Key) (*http.Response, error) {
	base, err := url.Parse(cmp.Or(spec.BaseURL, "https://api.anthropic.com"))
	if err != nil {
		return nil, err
	}
	header, anthropic := http.Header{}, spec.Kind == "anthropic"
	if anthropic {
		base.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/v1") + "/v1"
		header.Set("Anthropic-Version", "2023-06-01")
	}
	switch {
	case key.Value == "":
	case anthropic && !spec.AuthHeader:
		header.Set("X-Api-Key", key.Value)
	default:
		header.Set("Authorization", "Bearer "+key.Value)
	}
	for name, value := range spec.Headers {
		header.Set(name, value)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, base.JoinPath("models").String(), nil)
	if err != nil {
		return nil, err
	}
	request.Header = header
	client, err := probeClient(spec)
	if err != nil {
		return nil, err
	}
	return client.Do(request)
}

// probeClient follows no redirect, which could take the key elsewhere.
func probeClient(spec providers.Spec) (*http.Client, error) {
	transport := &http.Transport{DisableKeepAlives: true}
	if !spec.NoProxy && !spec.Loopback() {
		transport.Proxy = http.ProxyFromEnvironment
	}
	if spec.CAFile != "" {
		roots, systemErr := x509.SystemCertPool()
		pem, err := os.ReadFile(spec.CAFile)
		if err = cmp.Or(err, systemErr); err != nil {
			return nil, fmt.Errorf("ca_file: %w", err)
		}
		if !roots.AppendCertsFromPEM(pem) {
			return nil, fmt.Errorf("ca_file: %s holds no PEM certificate", spec.CAFile)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	}
	return &http.Client{Transport: transport, Timeout: probeLimit,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}, nil
}
