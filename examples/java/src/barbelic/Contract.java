package barbelic;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The save contract's types. A constructor that is not public belongs to a factory, so the port's
 * own code lives in this package and an app's does not.
 */
public final class Contract {
  private Contract() {}

  // Ids. Each is a class of its own, so none can stand in for another.
  public record UserId(String text) {}
  public record SessionId(String text) {}
  public record PlannedSessionId(String text) {}
  public record PendingSessionId(String text) {}
  public record OperationId(String text) {}
  public record SourceRef(String text) {}
  public record ClientMutationId(String text) {}
  public record RequestHash(String text) {}
  public record ExerciseId(String text) {}
  public record ExerciseRowId(String text) {}
  public record SetRowId(String text) {}
  public record Revision(long number) {}

  // Errors. Each sealed interface lists its members, and no record implements both.
  public enum PreparationKind {
    INVALID_INPUT, WRITE_BASE_NOT_WRITABLE, REVISION_MISSING, IDENTITY_UNAVAILABLE, NEEDS_CANONICAL_BASE
  }
  public sealed interface SavePreparationError {
    default PreparationKind kind() {
      if (this instanceof InvalidInput) return PreparationKind.INVALID_INPUT;
      if (this instanceof WriteBaseNotWritable) return PreparationKind.WRITE_BASE_NOT_WRITABLE;
      if (this instanceof RevisionMissing) return PreparationKind.REVISION_MISSING;
      if (this instanceof IdentityUnavailable) return PreparationKind.IDENTITY_UNAVAILABLE;
      return PreparationKind.NEEDS_CANONICAL_BASE;
    }
  }
  public record InvalidInput(String code, String message, String path) implements SavePreparationError {}
  public record WriteBaseNotWritable(String path) implements SavePreparationError {}
  public record RevisionMissing(String path) implements SavePreparationError {}
  public record IdentityUnavailable(String message) implements SavePreparationError {}
  public record NeedsCanonicalBase(Items<String> missing) implements SavePreparationError {}

  public sealed interface OutboxEnqueueError {}
  public record IdentityConflict(String message) implements OutboxEnqueueError {}
  public record TargetDeleted(String message) implements OutboxEnqueueError {}
  public record StorageFailure(String message) implements OutboxEnqueueError {}

  /** Only `Ok` has a value, so a caller must test for it first. */
  public sealed interface Result<V, E> {}
  public record Ok<V, E>(V value) implements Result<V, E> {}
  public record Err<V, E>(E error) implements Result<V, E> {}

  /** A list that cannot be changed. `List.of` would refuse `add` only at run time. */
  public static final class Items<T> implements Iterable<T> {
    private final List<T> items;

    public Items(List<? extends T> items) { this.items = List.copyOf(items); }
    public T get(int index) { return items.get(index); }
    @Override public Iterator<T> iterator() { return items.iterator(); }
  }

  // Content. Its type parameter says whether it may hold the server's row ids.
  public sealed interface RowIds {}
  public enum NoIds implements RowIds { NONE }
  public record ExerciseRow(Optional<ExerciseRowId> id) implements RowIds {}
  public record SetRow(Optional<SetRowId> id) implements RowIds {}

  public enum SetType { NORMAL, WARMUP, DROPSET, FAILURE }
  public enum WeightUnit { KG, LB }
  public enum Measure { WEIGHT, REPS, DURATION_SECONDS, DISTANCE_METERS }

  public sealed interface ExtraValue {}
  public record ExtraText(String value) implements ExtraValue {}
  public record ExtraNumber(double value) implements ExtraValue {}
  public record ExtraBoolean(boolean value) implements ExtraValue {}
  public record Extra(Items<Map.Entry<String, ExtraValue>> entries) {}

  public record WorkoutSet<S extends RowIds>(
      SetType type, Optional<Double> weight, WeightUnit weightUnit, Optional<Integer> reps,
      Optional<Double> rpe, Optional<Integer> durationSeconds, Optional<Double> distanceMeters,
      Optional<String> note, Extra extra, S row) {}
  public record Exercise<E extends RowIds, S extends RowIds>(
      ExerciseId exerciseId, Optional<String> note, Optional<Integer> supersetGroup,
      Items<WorkoutSet<S>> sets, Extra extra, E row) {}
  public record Session<E extends RowIds, S extends RowIds>(
      LocalDate date, Optional<String> title, Optional<String> note, Optional<Instant> startedAt,
      Optional<Instant> endedAt, Items<Exercise<E, S>> exercises, Extra extra) {}
  public record Plan<E extends RowIds, S extends RowIds>(
      LocalDate date, Optional<String> title, Optional<String> note,
      Items<Exercise<E, S>> exercises, Extra extra) {}

  // Copies. The type parameter is where the copy came from, and exists only for the compiler.
  public sealed interface WriteSource {}
  public sealed interface Writable extends WriteSource {}
  public enum Detail implements Writable {}
  public enum Receipt implements Writable {}
  public enum Display implements WriteSource {}

  public record Version<Id>(Id id, SourceRef sourceRef, Revision revision, Instant updatedAt) {}

  public static final class SessionCopy<Source extends WriteSource> {
    public final Version<SessionId> version;
    public final Session<ExerciseRow, SetRow> session;

    SessionCopy(Version<SessionId> version, Session<ExerciseRow, SetRow> session) {
      this.version = version;
      this.session = session;
    }
  }

  public static final class PlanCopy<Source extends WriteSource> {
    public final Version<PlannedSessionId> version;
    public final Plan<ExerciseRow, SetRow> plan;

    PlanCopy(Version<PlannedSessionId> version, Plan<ExerciseRow, SetRow> plan) {
      this.version = version;
      this.plan = plan;
    }
  }

  public static final class WriteBase {
    public final Version<SessionId> version;

    WriteBase(Version<SessionId> version) { this.version = version; }
  }

  public static final class PlanEditIntent {
    public final Version<PlannedSessionId> version;

    PlanEditIntent(Version<PlannedSessionId> version) { this.version = version; }
  }

  public record PlanCreateIntent(Optional<OperationId> operationId) {}

  public static WriteBase baseOf(SessionCopy<? extends Writable> copy) {
    return new WriteBase(copy.version);
  }

  public static PlanEditIntent intentOf(PlanCopy<? extends Writable> copy) {
    return new PlanEditIntent(copy.version);
  }

  // Requests. A payload's class is its kind, and its interfaces say where it may go.
  public sealed interface Payload {}
  public sealed interface ForServer extends Payload {}
  public sealed interface Durable extends ForServer {}
  public sealed interface Carrier extends Payload {}

  public record Create(Session<NoIds, NoIds> session, Optional<PlannedSessionId> plan) implements Durable {}
  public record Update(SessionId id, Session<?, ?> session, Revision expected) implements Durable {}
  public record Delete(SessionId id, Revision expected) implements Durable {}
  public record PlanSave(PlannedSessionId id, Plan<?, ?> plan, Revision expected, Optional<Instant> expectedAt) implements Durable {}
  public record PlanDelete(PlannedSessionId id, Revision expected, Optional<Instant> expectedAt) implements Durable {}
  public record CreatePlan(Plan<NoIds, NoIds> plan) implements ForServer {}
  public record PendingEdit(PendingSessionId id, Session<NoIds, NoIds> session) implements Carrier {}
  public record PendingDelete(PendingSessionId id) implements Carrier {}

  public record Identity(UserId userId, SourceRef sourceRef, ClientMutationId key, RequestHash hash) {}

  public static final class Request<P extends Payload> {
    public final Identity identity;
    public final P payload;

    Request(Identity identity, P payload) {
      this.identity = identity;
      this.payload = payload;
    }
  }

  public record PreparedMutation<P extends Durable>(Request<P> request, Instant enqueuedAt) {}

  // What a port implements.
  public interface Parsers {
    Result<UserId, SavePreparationError> userId(String text);
    Result<SessionId, SavePreparationError> sessionId(String text);
    Result<PlannedSessionId, SavePreparationError> plannedSessionId(String text);
    Result<PendingSessionId, SavePreparationError> pendingSessionId(String text);
  }

  public interface Assemblers {
    Result<PreparedMutation<Create>, SavePreparationError> create(
        UserId user, Session<NoIds, NoIds> session, OperationId operation);
    Result<PreparedMutation<Update>, SavePreparationError> update(
        UserId user, Session<?, ?> session, WriteBase base);
    Result<PreparedMutation<Update>, SavePreparationError> resend(
        UserId user, Session<NoIds, NoIds> session, SessionId id, SourceRef source, Revision expected);
    Result<PreparedMutation<Delete>, SavePreparationError> delete(
        UserId user, SessionId id, SourceRef source, Revision expected);
    Result<Request<PendingEdit>, SavePreparationError> pendingEdit(
        UserId user, PendingSessionId id, SourceRef source, Session<NoIds, NoIds> session);
    Result<Request<PendingDelete>, SavePreparationError> pendingDelete(
        UserId user, PendingSessionId id, SourceRef source);
    Result<PreparedMutation<PlanSave>, SavePreparationError> planEdit(
        UserId user, Plan<?, ?> plan, PlanEditIntent intent);
    Result<PreparedMutation<PlanDelete>, SavePreparationError> planDelete(
        UserId user, PlannedSessionId id, SourceRef source, Revision expected);
    Result<Request<CreatePlan>, SavePreparationError> planCreate(
        UserId user, Plan<NoIds, NoIds> plan, PlanCreateIntent intent);
  }

  // Ports.
  public interface PreparationClock { Instant now(); }
  public interface ExerciseCatalog { Optional<Set<Measure>> get(ExerciseId id); }

  public interface MutationIdentity {
    RequestHash requestHashOf(byte[] canonical);
    ClientMutationId clientMutationIdFromHash(RequestHash hash);
    ClientMutationId randomClientMutationId();
  }

  public enum Enqueued { QUEUED, ALREADY_QUEUED, MERGED_INTO_CREATE, DROPPED_CREATE, REPLACED }

  public interface Outbox {
    Result<Enqueued, OutboxEnqueueError> enqueue(PreparedMutation<?> save);
    Result<Enqueued, OutboxEnqueueError> enqueue(Request<? extends Carrier> carrier);
  }

  public interface RequestEncoder { String json(Request<? extends ForServer> request); }
}
