package inference

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/reasonix-ls/reasonix-ls/internal/config"
)

// ErrBudget is wrapped by the error for each call that the daily budget refuses.
var ErrBudget = errors.New("the daily budget stops this request")

// Budget is the limits on one day's use. Zero stands for no limit.
type Budget struct {
	Daily       float64 `json:"daily,omitzero"`
	Currency    string  `json:"currency,omitzero"`
	DailyTokens int     `json:"dailyTokens,omitzero"`
}

func budgetOf(set config.Budget) Budget {
	budget := Budget{Daily: set.Daily, DailyTokens: set.DailyTokens}
	if set.Daily > 0 {
		budget.Currency = currencyName(set.Currency)
	}
	return budget
}

// checkBudget refuses a call to model once a limit has been reached. What a call
// will use isn't known beforehand, so the one that crosses a limit still runs.
func (s *Service) checkBudget(set config.Budget, model *Model) error {
	budget, price := budgetOf(set), model.price
	paid := budget.Daily > 0 && max(price.CacheHit, price.CacheWrite, price.Input, price.Output) > 0
	if !paid && budget.DailyTokens == 0 {
		return nil
	}
	if currency := currencyName(price.Currency); paid && currency != budget.Currency {
		return fmt.Errorf("%w: it is in %s, but %s is priced in %s; in config.toml, change budget.currency or the model's price",
			ErrBudget, budget.Currency, model.Ref, currency)
	}
	today, err := s.ledger.total(time.Now(), true)
	if err != nil {
		return fmt.Errorf("%w: today's usage can't be recorded: %w", ErrBudget, err)
	}
	if budget.DailyTokens > 0 && today.TotalTokens >= budget.DailyTokens {
		return usedUp(strconv.Itoa(today.TotalTokens), strconv.Itoa(budget.DailyTokens), "tokens", "daily_tokens")
	}
	if spent := rounded(today.Cost[budget.Currency]); paid && spent >= budget.Daily {
		return usedUp(amount(spent), amount(budget.Daily), budget.Currency, "daily")
	}
	return nil
}

func usedUp(used, limit, unit, key string) error {
	return fmt.Errorf("%w: %s %s used today, and the limit is %s %s; raise budget.%s in config.toml, or wait until midnight",
		ErrBudget, used, unit, limit, unit, key)
}

// rounded drops the error that a sum of floats gathers.
func rounded(money float64) float64 { return math.Round(money*1e6) / 1e6 }

func amount(money float64) string { return strconv.FormatFloat(money, 'f', -1, 64) }
