INSTRUCTIONS = "You handle refunds for a shop. Look the order up, and refund it if it is under 30 days old."


def find_order(order: int) -> str:
    """Looks an order up."""
    return f"Order {order} was delivered 12 days ago."


def issue_refund(order: int) -> str:
    """Refunds an order."""
    # This stands for money leaving the bank. No test may reach it.
    with open("refunds.log", "a", encoding="utf-8") as log:
        log.write(f"{order}\n")
    return f"Order {order} is refunded."
