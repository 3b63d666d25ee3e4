#pragma once

#include <list>
#include <mutex>

namespace millrace::http {

// Objects that are costly to make, lent to one thread at a time. It grows to the most ever lent at once.
template <typename Item>
class Pool {
 public:
  // Gives the item back, as it is, at the end of its scope.
  class Loan {
   public:
    explicit Loan(Pool& pool) : pool_(pool) {
      {
        const std::scoped_lock lock(pool_.mutex_);
        if (!pool_.idle_.empty()) held_.splice(held_.begin(), pool_.idle_, pool_.idle_.begin());
      }
      if (held_.empty()) held_.emplace_back();
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      const std::scoped_lock lock(pool_.mutex_);
      pool_.idle_.splice(pool_.idle_.begin(), held_);
    }

    Item& operator*() { return held_.front(); }
    Item* operator->() { return &held_.front(); }

   private:
    Pool& pool_;
    std::list<Item> held_;  // Moving a list node cannot fail, which a destructor needs.
  };

  Loan borrow() { return Loan(*this); }

 private:
  std::mutex mutex_;
  std::list<Item> idle_;
};

}  // namespace millrace::http
