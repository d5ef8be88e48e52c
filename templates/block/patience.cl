// How long look-back waits. With CLS_FALLS_BACK nothing promises that a group goes on while another waits for it, so a
// work-item gives up after CLS_PATIENCE looks, and its group reads the late tile itself: the decoupled fallback of
// Smith, Levien and Owens (2025).
//
// To test that, CLS_STALL_PERIOD may be set. Two masks then repeat with that period, and tell the tiles that seem to
// stall for good before they post their total, and those that do so before they post their last item.
#ifdef CLS_STALL_PERIOD
#define CLS_PATIENCE 3
#define CLS_STALLS(mask, tile) ((mask) >> (tile) % CLS_STALL_PERIOD & 1)
#else
#define CLS_PATIENCE 256  // A look takes a GPU about a microsecond, and a usual wait a few.
#define CLS_STALLS(mask, tile) false
#endif

// Tiles go by ticket, so that a group waits only for groups that have started. But a ticket is a trip to memory, and
// where each tile has a group and those start in order, the group's number will do.
#define CLS_NEEDS_TICKETS (CLS_IS_COUNTED || !CLS_STARTS_IN_ORDER)
