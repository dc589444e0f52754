//! Access control lists and devices.

use windows_permissions::constants::SeObjectType::SE_FILE_OBJECT;
use windows_permissions::constants::SecurityInformation;
use windows_permissions::utilities::current_process_sid;
use windows_permissions::wrappers::{GetNamedSecurityInfo, SetNamedSecurityInfo};
use windows_permissions::{LocalBox, SecurityDescriptor};

use crate::{Desk, SCHEME};

/// Whether the list names only this user, and the system, which Wine always adds.
fn is_private(desk: &Desk, name: &str) -> bool {
    let found = GetNamedSecurityInfo(&desk.path(name), SE_FILE_OBJECT, SecurityInformation::Dacl);
    let (found, user) = (found.unwrap(), current_process_sid().unwrap().to_string());
    let list = found.dacl().unwrap();
    let mut named = (0..list.len()).map(|i| list.get_ace(i).unwrap().sid().unwrap().to_string());
    named.all(|sid| sid == user || sid == "S-1-5-18")
}

/// Anyone may read a new file here, but not the folder: Wine adds that one's list to any that is set.
fn desk_of_public_files() -> Desk {
    let (desk, user) = (Desk::new(), current_process_sid().unwrap());
    let text = format!("D:P(A;OICI;FA;;;{user})(D;;FA;;;WD)(A;OIIO;FR;;;WD)");
    let descriptor: LocalBox<SecurityDescriptor> = text.parse().unwrap();
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    let list = descriptor.dacl();
    SetNamedSecurityInfo(desk.0.path(), SE_FILE_OBJECT, parts, None, None, list, None).unwrap();
    desk
}

#[test]
fn secret_files_are_for_their_owner_alone() {
    let desk = desk_of_public_files();
    desk.ok(&format!("keygen --scheme {SCHEME} --public pk --secret sk"));
    desk.write("replaced", "a message");
    desk.ok("encrypt --public pk -o sealed replaced");
    assert!(["pk", "sealed", "replaced"].iter().all(|name| !is_private(&desk, name)));
    desk.ok("decrypt --secret sk -o opened sealed");
    desk.ok("decrypt --secret sk -o replaced --force sealed");
    assert!(["sk", "opened", "replaced"].iter().all(|name| is_private(&desk, name)));
    desk.ok("encrypt --public pk -o opened --force replaced");
    assert!(is_private(&desk, "opened"), "--force widened the list");
}

#[test]
fn nul_is_written_and_not_replaced() {
    let desk = Desk::with_keys();
    desk.ok("encrypt --public pk -o NUL NUL");
    assert_eq!(desk.snapshot().len(), 2);
}
