package dev.jackdaw.e2e.faults;

/**
 * A fault that lies in wait for a request or an event.
 *
 * @param skip how many of its targets it lets by first
 * @param dice from 0 to 999: it decides how long the fault lasts, and which form it takes
 */
record Trap(Fault fault, Target target, int skip, int dice) {
  enum Target {
    CHILD_CREATE,
    CHILD_UPDATE,
    CHILD_DELETE,
    CHILD_WRITE,
    INSTANCE_WRITE,
    DEFINITION_WRITE,
    LEASE_WRITE,
    ANY_WRITE,
    READ,
    CHILD_EVENT,
    INSTANCE_EVENT,
    DEFINITION_EVENT;

    boolean matchesRequest(Call call) {
      Call.Subject subject = call.subject();
      if (!call.isWrite()) {
        return this == READ && subject != Call.Subject.LEASE;
      }
      boolean child = subject == Call.Subject.CHILD;
      boolean delete = call.method().equals("DELETE");
      return switch (this) {
        case CHILD_CREATE -> child && call.isCreate();
        case CHILD_UPDATE -> child && !call.isCreate() && !delete;
        case CHILD_DELETE -> child && delete;
        case CHILD_WRITE -> child;
        case INSTANCE_WRITE -> subject == Call.Subject.INSTANCE;
        case DEFINITION_WRITE -> subject == Call.Subject.DEFINITION;
        case LEASE_WRITE -> subject == Call.Subject.LEASE;
        case ANY_WRITE -> subject != Call.Subject.LEASE && subject != Call.Subject.OTHER;
        case READ, CHILD_EVENT, INSTANCE_EVENT, DEFINITION_EVENT -> false;
      };
    }

    boolean matchesEventOf(Call watch) {
      return switch (watch.subject()) {
        case CHILD -> this == CHILD_EVENT;
        case INSTANCE -> this == INSTANCE_EVENT;
        case DEFINITION -> this == DEFINITION_EVENT;
        case LEASE, OTHER -> false;
      };
    }
  }

  boolean heads() {
    return dice % 2 == 0;
  }
}
